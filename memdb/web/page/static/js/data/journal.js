// Follows the scope's journal, so that views can keep up with it.

import { route } from "../route.js";
import { access, call } from "./api.js";

const POLL_MS = 2000;
const BATCH = 200;

/** Each counter rises with its kind of news: any event, a change to what holds, an erasure or a change made here. */
export const journal = Vue.reactive({ events: 0, writes: 0, upheavals: 0, polls: 0, isConnected: true });

export function noteOwnChange() {
  journal.events++;
  journal.writes++;
  journal.upheavals++;
}

export function followJournal() {
  const seen = { scope: "", head: 0 };

  async function poll() {
    const scope = route.scope;
    if (!scope || access.isRefused || document.hidden) return;
    if (seen.scope !== scope) {
      Object.assign(seen, { head: await call("head"), scope });
      return;
    }
    /** @type {JournalEvent[]} */
    const events = await call("changes", { after: seen.head, max_events: BATCH });
    journal.polls++;
    if (!events.length || seen.scope !== scope) return;
    // A flood is skipped over, and may hide an erasure.
    const isFlood = events.length === BATCH;
    seen.head = isFlood ? await call("head", { scope }) : events[events.length - 1].id;
    journal.events++;
    if (isFlood || events.some(({ type }) => type !== "use")) journal.writes++;
    if (isFlood || events.some(({ type }) => type === "erase")) journal.upheavals++;
  }

  const attempt = () =>
    poll().then(
      () => Object.assign(journal, { isConnected: true }),
      () => Object.assign(journal, { isConnected: false }),
    );
  const repeat = () => attempt().then(() => setTimeout(repeat, POLL_MS));
  Vue.watch(() => route.scope, attempt);
  repeat();
}

/** The last events up to an id, newest first.
 *
 * `changes` only reads forward, and scopes share one sequence of ids. So this reads windows of ids, which grow over
 * gaps and shrink where they overflow.
 * @param {number} head @param {number} count */
export async function eventsUpTo(head, count) {
  const scope = route.scope;
  /** @type {JournalEvent[]} */
  const found = [];
  for (let upper = head, span = count; upper > 0 && found.length < count; ) {
    const after = Math.max(0, upper - span);
    const events = await call("changes", { scope, after, max_event_id: upper, max_events: BATCH + 1 });
    if (events.length > BATCH) {
      span = Math.ceil(span / 4);
    } else {
      found.push(...events.reverse());
      [upper, span] = [after, span * 4];
    }
  }
  return found.slice(0, count);
}
