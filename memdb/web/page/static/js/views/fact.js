import { useLoaded } from "../data/loading.js";
import { add, correct, forget, retract } from "../edits.js";
import { eraseFact } from "../erasures.js";
import { button, changeButton } from "../parts/controls.js";
import { empty, heading, section, whenLoaded } from "../parts/states.js";
import { chart, loadTimeline, story } from "../parts/timeline.js";
import { route } from "../route.js";
import { counted, shortened } from "../words.js";

const { h } = Vue;
const EVENTS = 20;

export const Fact = Vue.defineComponent(() => {
  const key = route.parameters.key ?? "";
  const count = Vue.ref(EVENTS);
  const loaded = useLoaded(() => loadTimeline(key, count.value));

  return () =>
    whenLoaded(loaded, (timeline) => {
      const { history, events, holder } = timeline;
      const versions = history.filter(({ type }) => type === "card");
      if (!versions.length) return empty("facts", "No such fact", `Nothing is stored under the key “${key}”.`);
      const actions = holder
        ? [
            changeButton("Correct", () => correct(holder)),
            changeButton("Retract", () => retract(holder)),
            changeButton("Forget", () => forget(holder)),
          ]
        : [changeButton("Add a version", () => add(key))];
      return [
        heading(
          holder ? shortened(holder.text, 160) : `No version ${route.at ? "held then" : "holds now"}`,
          [h("span", { class: "key" }, key), ` · ${counted(versions.length, "version")}`],
          [...actions, changeButton("Erase", () => eraseFact(key, versions), { class: "danger" })],
        ),
        section("Timeline", chart(timeline)),
        section("History", story(timeline)),
        history.length > events.length && button("Show earlier", () => (count.value += EVENTS), { class: "more" }),
      ];
    });
});
