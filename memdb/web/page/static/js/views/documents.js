import { read } from "../data/api.js";
import { useLoaded } from "../data/loading.js";
import { eraseDocument } from "../erasures.js";
import { badge, date } from "../parts/cards.js";
import { button, changeButton, filter, link } from "../parts/controls.js";
import { empty, heading, whenLoaded } from "../parts/states.js";
import { route } from "../route.js";
import { counted } from "../words.js";

const { h } = Vue;
const PAGE = 100;

/** @param {DocumentSummary} document */
const row = ({ source, passages, valid_from }) =>
  h("li", { key: source }, [
    h("div", link("document", { source }, source, { class: "text", dir: "auto" })),
    h("small", [`${counted(passages, "passage")} · `, date(valid_from)]),
  ]);

export const Documents = Vue.defineComponent(() => {
  /** @type {Loaded<DocumentSummary[]>} */
  const loaded = useLoaded(() => read("documents/list"));
  const shown = Vue.ref(PAGE);

  /** @param {DocumentSummary[]} all */
  function list(all) {
    if (!all.length) {
      const advice = ["Index a file, a folder or a web page with ", h("code", "memdb documents index"), "."];
      return empty("documents", route.at ? "No documents then" : "No documents yet", advice);
    }
    const sought = route.parameters.name?.toLowerCase() ?? "";
    const found = all.filter(({ source }) => source.toLowerCase().includes(sought));
    if (!found.length) return empty("ask", "No document is named that way", link("documents", {}, "Clear the filter"));
    return [
      h("ul", { class: "rows" }, found.slice(0, shown.value).map(row)),
      found.length > shown.value && button("Show more", () => (shown.value += PAGE), { class: "more" }),
    ];
  }
  return () => [
    heading("Documents", "Files and pages, which are searched passage by passage."),
    h("div", { class: "filters" }, filter("name", "Name contains")),
    whenLoaded(loaded, list),
  ];
});

export const DocumentView = Vue.defineComponent(() => {
  const source = route.parameters.source ?? "";
  /** @type {Loaded<DocumentSummary & {text: string, is_whole: boolean}>} */
  const loaded = useLoaded(() => read("documents/read", { source }));
  return () =>
    whenLoaded(loaded, ({ text, passages, valid_from, is_whole }) => [
      heading(
        source,
        [
          `${counted(passages, "passage")}, as indexed on `,
          date(valid_from),
          " ",
          !is_whole && badge("Some were removed", "warn"),
        ],
        [changeButton("Erase", () => eraseDocument(source, text), { class: "danger" })],
      ),
      h("div", { class: "panel document", dir: "auto" }, text),
    ]);
});
