import { read } from "../data/api.js";
import { usePages } from "../data/loading.js";
import { badge, date, keyLink } from "../parts/cards.js";
import { filter, link } from "../parts/controls.js";
import { empty, heading, pagedList } from "../parts/states.js";
import { route } from "../route.js";
import { counted, shortened } from "../words.js";

const { h } = Vue;
const PASSAGE_KEY = /^doc:.*#\d+$/s;

/** @param {KeySummary} fact */
const row = ({ key, text, valid_from, is_current, versions }) =>
  h("li", { key, class: { weak: !is_current } }, [
    h("div", [
      link("fact", { key }, shortened(text, 400), { class: "text", dir: "auto" }),
      h("div", { class: "meta" }, [keyLink(key), date(valid_from), !is_current && badge("Ended", "warn")]),
    ]),
    versions > 1 && badge(counted(versions, "version")),
  ]);

/** Passages have keys too. They are passed over, for a few pages at a time.
 * @param {Page<KeySummary>["cursor"]} [cursor] @returns {Promise<Page<KeySummary>>} */
async function loadFacts(cursor) {
  const { prefix } = route.parameters;
  for (let attempt = 1; ; attempt++) {
    /** @type {Page<KeySummary>} */
    const page = await read("list_keys", { prefix, cursor, k: attempt === 1 ? 50 : 500 });
    const items = page.items.filter(({ key }) => !PASSAGE_KEY.test(key));
    cursor = page.cursor;
    if (items.length || cursor === null || attempt === 10) return { items, cursor };
  }
}

export const Facts = Vue.defineComponent(() => {
  const pages = usePages(loadFacts);
  const nothing = () =>
    route.parameters.prefix
      ? empty("ask", "No key starts that way", link("facts", {}, "Clear the filter"))
      : empty(
          "facts",
          route.at ? "No facts by then" : "No facts with keys yet",
          "Cards that share a key are versions of one fact.",
        );

  return () => [
    heading("Facts", "What can change, each with its timeline. The last to change comes first."),
    h("div", { class: "filters" }, filter("prefix", "Key starts with")),
    pagedList(pages, row, nothing),
  ];
});
