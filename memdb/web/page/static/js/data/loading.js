// Data that loads again when what it depends on changes.

import { journal } from "./journal.js";

/** Runs `load` now, again when reactive state that it reads before its first await changes, and on `news`.
 * @template Value @param {() => Promise<Value>} load @param {() => unknown} news @returns {Loaded<Value>} */
export function useLoaded(load, news = () => journal.writes) {
  const attempts = Vue.ref(0);
  /** @type {Loaded<Value>} */
  const state = Vue.shallowReactive({ value: undefined, error: null, isBusy: true, retry: () => attempts.value++ });
  let isRunning = false;
  let isBehind = false;

  Vue.watchEffect(async (onCleanup) => {
    let isWanted = true;
    onCleanup(() => {
      isWanted = false;
    });
    attempts.value;
    [isRunning, isBehind, state.isBusy] = [true, false, true];
    const outcome = await load().then(
      (value) => ({ value, error: null }),
      (error) => ({ value: undefined, error }),
    );
    if (!isWanted) return;
    Object.assign(state, outcome, { isBusy: false });
    isRunning = false;
    if (isBehind) state.retry();
  });
  // News waits for a load under way, or a busy scope would never let a slow one finish.
  Vue.watch(news, () => {
    if (isRunning) isBehind = true;
    else state.retry();
  });
  Vue.watch(
    () => journal.isConnected,
    (isConnected) => isConnected && state.error && state.retry(),
  );
  return state;
}

/** A list that grows by pages. Once it has grown, other programs' writes no longer move it under the reader.
 * @template Item @param {(cursor?: Page<Item>["cursor"]) => Promise<Page<Item>>} loadPage */
export function usePages(loadPage) {
  let hasGrown = false;
  const loaded = useLoaded(
    () => {
      hasGrown = false;
      return loadPage();
    },
    () => journal.upheavals,
  );
  Vue.watch(
    () => journal.writes,
    () => hasGrown || loaded.isBusy || loaded.retry(),
  );

  async function more() {
    const shown = loaded.value;
    if (!shown || loaded.isBusy) return;
    [hasGrown, loaded.isBusy] = [true, true];
    const outcome = await loadPage(shown.cursor).then(
      ({ items, cursor }) => ({ value: { items: [...shown.items, ...items], cursor } }),
      (error) => ({ error }),
    );
    if (hasGrown && loaded.value === shown) Object.assign(loaded, outcome, { isBusy: false });
  }
  return { loaded, more };
}
