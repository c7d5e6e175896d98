import { read } from "../data/api.js";
import { usePages } from "../data/loading.js";
import { cardRow } from "../parts/cards.js";
import { filter, link } from "../parts/controls.js";
import { empty, heading, pagedList } from "../parts/states.js";
import { route } from "../route.js";

const { h } = Vue;

export const Cards = Vue.defineComponent(() => {
  const pages = usePages((cursor) => {
    const { contains, key, kind, tag } = route.parameters;
    return read("list_cards", { contains, key_prefix: key, kinds: kind && [kind], tags: tag && [tag], cursor, k: 50 });
  });
  const nothing = () =>
    Object.keys(route.parameters).length
      ? empty("ask", "No card passes these filters", link("cards", {}, "Clear the filters"))
      : empty("cards", route.at ? "No card held then" : "No cards yet", "Each fact, turn and passage is a card.");

  return () => [
    heading("Cards", "Every fact, turn and passage that holds, newest first."),
    h("div", { class: "filters" }, [
      filter("contains", "Text contains"),
      filter("key", "Key starts with"),
      filter("kind", "Kind"),
      filter("tag", "Tag"),
    ]),
    pagedList(pages, cardRow, nothing),
  ];
});
