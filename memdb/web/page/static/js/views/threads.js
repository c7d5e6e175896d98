import { read } from "../data/api.js";
import { usePages } from "../data/loading.js";
import { eraseThread } from "../erasures.js";
import { date } from "../parts/cards.js";
import { button, cardLink, changeButton, filter, link } from "../parts/controls.js";
import { announce } from "../parts/dialog.js";
import { empty, heading, pagedList, whenLoaded } from "../parts/states.js";
import { route } from "../route.js";
import { counted, moment, shortened } from "../words.js";

const { h } = Vue;

/** @param {ThreadSummary} summary */
const row = ({ thread, text, valid_from, cards }) =>
  h("li", { key: thread }, [
    h("div", [
      link("thread", { thread }, h("b", thread), { class: "text", dir: "auto" }),
      h("div", { class: "meta", dir: "auto" }, shortened(text, 160)),
    ]),
    h("small", [`${counted(cards, "turn")} · `, date(valid_from)]),
  ]);

export const Threads = Vue.defineComponent(() => {
  const pages = usePages((cursor) => read("list_threads", { cursor, k: 50 }));
  const advice = ["They appear as an agent stores chats. You can also ", link("import", {}, "import an export"), "."];
  return () => [
    heading("Threads", "The conversations that facts are learned from."),
    pagedList(pages, row, () => empty("threads", route.at ? "No threads by then" : "No threads yet", advice)),
  ];
});

/** @param {Card} card */
function turn({ id, text, metadata, valid_from }) {
  const speaker = typeof metadata.speaker === "string" ? metadata.speaker : "";
  const words = text.startsWith(`${speaker}: `) ? text.slice(speaker.length + 2) : text;
  return h("li", { key: id, class: { own: speaker === "user" } }, [
    h("div", { class: "text", dir: "auto" }, shortened(words, 2000)),
    h("div", { class: "meta" }, [speaker && h("b", speaker), date(valid_from, moment), cardLink(id)]),
  ]);
}

export const Thread = Vue.defineComponent(() => {
  const thread = route.parameters.thread ?? "";
  const { loaded, more } = usePages((cursor) =>
    read("list_cards", { thread, contains: route.parameters.contains, cursor, k: 50 }),
  );
  // Not the turns on screen, which a filter may have thinned.
  const erase = () =>
    read("list_cards", { thread, k: 1000 }).then(
      (turns) => eraseThread(thread, turns),
      (error) => announce(`${error.message}.`),
    );

  return () => [
    heading(thread, "A thread, with its latest turn last.", [changeButton("Erase", erase, { class: "danger" })]),
    h("div", { class: "filters" }, filter("contains", "Text contains")),
    whenLoaded(loaded, ({ items, cursor }) => [
      cursor !== null && button("Show earlier", more, { class: "more" }),
      items.length
        ? h("ol", { class: "turns" }, items.toReversed().map(turn))
        : empty("threads", "No turns to show", "None holds at this date with these words, or the thread was erased."),
    ]),
  ];
});
