import { scopes } from "../data/api.js";
import { useLoaded } from "../data/loading.js";
import { date } from "../parts/cards.js";
import { filter, link } from "../parts/controls.js";
import { empty, heading, whenLoaded } from "../parts/states.js";
import { address, go, route } from "../route.js";
import { moment } from "../words.js";

const { h } = Vue;
const SHOWN = 100;

export const Scopes = Vue.defineComponent(() => {
  const loaded = useLoaded(() => scopes(route.parameters.name ?? ""));
  Vue.watch(
    () => loaded.value,
    (found) => {
      if (found?.length === 1 && !location.hash) go(address("profile", { scope: found[0].scope }), { replace: true });
    },
  );

  /** @param {Awaited<ReturnType<typeof scopes>>} found */
  function list(found) {
    const name = route.parameters.name;
    const start = link("profile", { scope: name ?? "default" }, `Start “${name ?? "default"}”`, {
      class: "button primary",
    });
    if (!found.length && name)
      return empty("profile", "No scope starts that way", "A scope begins with its first card.", start);
    if (!found.length) {
      const advice = ["For something to look at, run ", h("code", "memdb demo --keep"), " and reload."];
      return empty("profile", "Nothing is remembered yet", advice, start);
    }
    const newest = found.toSorted((a, b) => (b.recorded_at ?? "").localeCompare(a.recorded_at ?? "")).slice(0, SHOWN);
    return [
      h(
        "ul",
        { class: "rows" },
        newest.map(({ scope, recorded_at }) =>
          h("li", { key: scope }, [
            h("div", link("profile", { scope }, scope, { class: "text", dir: "auto" })),
            h("small", recorded_at ? ["active ", date(recorded_at, moment)] : "empty"),
          ]),
        ),
      ),
      found.length > SHOWN &&
        h("p", { class: "aside" }, `These are the ${SHOWN} most recently active. Type a name for others.`),
      name && !found.some(({ scope }) => scope === name) && h("p", { class: "aside" }, start),
    ];
  }
  return () => [
    heading("Choose a scope", "A scope is one memory: a person's, a team's or an agent's."),
    h("div", { class: "filters" }, filter("name", "Find a scope, or name a new one")),
    whenLoaded(loaded, list),
  ];
});
