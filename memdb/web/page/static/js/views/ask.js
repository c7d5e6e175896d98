import { call } from "../data/api.js";
import { journal } from "../data/journal.js";
import { useLoaded } from "../data/loading.js";
import { badge, cardFacts, cardText, quoted } from "../parts/cards.js";
import { explained, REFUSALS } from "../parts/causes.js";
import { button, cardLink, lookup } from "../parts/controls.js";
import { announce } from "../parts/dialog.js";
import { empty, heading, section, whenLoaded } from "../parts/states.js";
import { route } from "../route.js";
import { day, inputDay, moment, shortened, startOfDay } from "../words.js";

const { h } = Vue;
const ALWAYS_SHOWN = 3;

/** Questions are pinned, so that looking does not count as a use and change later rankings. */
async function clocks() {
  const { scope, at } = route;
  const head = await call("head");
  /** @type {JournalEvent[]} */
  const [last] = await call("changes", { scope, after: Math.max(0, head - 1), max_events: 1 });
  // This machine's clock may be behind the database's.
  const present = Math.max(Date.now(), last ? Date.parse(last.recorded_at) + 1 : 0);
  return { scope, max_event_id: head, now: at ?? new Date(present).toISOString() };
}

/** @param {string} query @returns {Promise<{recall: Recall, context: string}>} */
async function answer(query) {
  const pinned = await clocks();
  const recall = await call("recall", { query, ...pinned });
  return { recall, context: await call("context", { text: query, ...pinned }) };
}

/** @param {Period} period */
function reading({ phrase, since, before, as_of }) {
  const isWholeDays = [since, before].every(
    (time) => !time || Date.parse(time) === Date.parse(startOfDay(inputDay(time))),
  );
  const format = isWholeDays ? day : moment;
  const start = since && format(since);
  const end = before && (isWholeDays ? day(Date.parse(before) - 1) : moment(before));
  const range =
    start && end ? [...new Set([start, end])].join(" to ") : start ? `since ${start}` : end && `up to ${end}`;
  const facts = as_of ? `, with facts as they stood on ${format(as_of)}` : "";
  return h("p", { class: "reading" }, [h("mark", phrase), ` was read as ${range || "an earlier time"}${facts}.`]);
}

/** @param {Recall} recall */
function verdict({ hits, reason, evidence, threshold, period }) {
  const isUnsure = hits.every((hit) => hit.is_unsure);
  const measure =
    evidence === null ? "" : `Best evidence ${evidence.toFixed(2)}; an answer needs ${threshold.toFixed(2)}.`;
  return h("div", { class: ["verdict", reason ? "refused" : { unsure: isUnsure }] }, [
    h("small", reason ? "Refused" : isUnsure ? "Not sure. The closest card is" : "Answer"),
    h("p", { class: "statement", dir: "auto" }, reason ? "I don't know." : shortened(hits[0].text, 400)),
    h("p", [reason && `${REFUSALS[reason]} `, measure]),
    period && reading(period),
  ]);
}

/** @param {Hit} hit @param {number} threshold @param {number} scale */
function gauge({ evidence }, threshold, scale) {
  /** @param {number} value */
  const share = (value) => `${(Math.max(0, value) / scale) * 100}%`;
  const label = `Evidence ${evidence.toFixed(2)} against a threshold of ${threshold.toFixed(2)}`;
  return h(
    "div",
    { class: ["gauge", { enough: evidence >= threshold }], role: "img", "aria-label": label, title: label },
    [
      h("span", { class: "bar" }, [
        h("span", { class: "fill", style: { width: share(evidence) } }),
        h("span", { class: "threshold", style: { left: share(threshold) } }),
      ]),
      h("b", evidence.toFixed(2)),
    ],
  );
}

/** @param {Hit} hit */
function signals(hit) {
  const found = [
    hit.similarity !== null && `similarity ${hit.similarity.toFixed(2)}`,
    `words ${Math.round(hit.coverage * 100)}%`,
    hit.substring_rank && "exact match",
  ];
  const ranks = `Ranks: vector ${hit.vector_rank ?? "–"}, text ${hit.text_rank ?? "–"}, substring ${hit.substring_rank ?? "–"}`;
  return h("small", { title: ranks }, found.filter(Boolean).join(" · "));
}

/** @param {Hit[]} hits @param {number} threshold */
function evidenceList(hits, threshold) {
  const scale = Math.max(threshold * 2, 1, ...hits.map((hit) => hit.evidence));
  const firstWeak = Math.max(hits.findLastIndex((hit) => hit.evidence >= threshold) + 1, ALWAYS_SHOWN);
  const [strong, weak] = [hits.slice(0, firstWeak), hits.slice(firstWeak)];
  /** @param {Hit} hit */
  const notes = (hit) => [
    hit.outdated_by
      ? badge(["Outdated by ", cardLink(hit.outdated_by)], "warn")
      : !hit.is_current && badge("No longer current", "warn"),
    ...strong
      .filter((other) => other.outdated_by === hit.id)
      .map(({ id }) => badge(["Outdates ", cardLink(id)], "good")),
  ];
  /** @param {Hit} hit */
  const row = (hit) =>
    h("li", { key: hit.id, class: { weak: hit.evidence < threshold } }, [
      h("div", [cardText(hit), cardFacts(hit, notes(hit))]),
      h("div", { class: "measures" }, [gauge(hit, threshold, scale), signals(hit)]),
    ]);
  return [
    h("ol", { class: "rows" }, strong.map(row)),
    weak.length > 0 &&
      h("details", { class: "results" }, [
        h("summary", `${weak.length} more under the threshold`),
        h("ol", { class: "rows" }, weak.map(row)),
      ]),
  ];
}

/** @param {string} context */
function contextPanel(context) {
  if (!context) return h("p", { class: "aside" }, "Nothing: its prompt would hold no memories.");
  const copy = () =>
    navigator.clipboard.writeText(context).then(
      () => announce("Copied."),
      () => announce("The browser refused to copy."),
    );
  // There is no clipboard on a remote page without HTTPS.
  return h("div", { class: "panel context" }, [navigator.clipboard && button("Copy", copy), h("pre", context)]);
}

const Missed = Vue.defineComponent(() => {
  /** @type {Loaded<WhyNot | null>} */
  const loaded = useLoaded(
    async () => {
      const { q: query, missed } = route.parameters;
      return missed ? call("why_not", { card_id: Number(missed.replace("#", "")), query, ...(await clocks()) }) : null;
    },
    () => journal.upheavals,
  );
  const panel = Vue.ref(/** @type {HTMLElement | null} */ (null));
  Vue.watch(panel, () => panel.value?.scrollIntoView({ block: "nearest" }));

  /** @param {WhyNot} why */
  const explanation = (why) =>
    h("div", { class: "panel cause", ref: panel }, [
      h("p", [
        "Card ",
        cardLink(why.card_id),
        " ",
        explained(why),
        why.hit && ` Its evidence is ${why.hit.evidence.toFixed(2)}.`,
      ]),
      why.hit && quoted(why.hit.text),
    ]);
  return () =>
    section(
      "Why was a card missed?",
      lookup("missed", "A card's number", "Explain", { isMain: false, pattern: "#?[0-9]{1,15}", inputmode: "numeric" }),
      whenLoaded(loaded, (why) => why && explanation(why)),
    );
});

export const Ask = Vue.defineComponent(() => {
  const loaded = useLoaded(
    async () => (route.parameters.q ? answer(route.parameters.q) : null),
    () => journal.upheavals,
  );

  /** @param {{recall: Recall, context: string}} found */
  function result({ recall, context }) {
    const hits = recall.reason ? recall.candidates : recall.hits;
    return [
      verdict(recall),
      hits.length > 0 && section(recall.reason ? "Turned down" : "Evidence", evidenceList(hits, recall.threshold)),
      route.parameters.q && h(Missed),
      section("What an agent would be given", contextPanel(context)),
    ];
  }
  const advice =
    "Try “Where do I live?”, or name a time: “Where did I live last spring?”. Asking here changes nothing.";
  return () => [
    heading("Ask", "See what an agent would recall, and why."),
    lookup("q", "Ask a question", "Ask"),
    whenLoaded(loaded, (found) => (found ? result(found) : empty("ask", "Ask what an agent would ask", advice))),
  ];
});
