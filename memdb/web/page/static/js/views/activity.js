import { call } from "../data/api.js";
import { eventsUpTo, journal } from "../data/journal.js";
import { useLoaded } from "../data/loading.js";
import { badge, cardText, date, keyLink } from "../parts/cards.js";
import { button, cardLink, link } from "../parts/controls.js";
import { empty, heading, section, whenLoaded } from "../parts/states.js";
import { route } from "../route.js";
import { counted, moment, shortened } from "../words.js";

const { h } = Vue;
const PAGE = 30;
/** @type {Record<string, "good" | "warn" | "bad">} */
const TONES = { card: "good", retract: "warn", forget: "warn", erase: "bad" };

/** @param {JournalEvent} event @returns {Child} */
function happening({ type, key, card_id, erased_ids, details }) {
  const card = cardLink(card_id ?? 0);
  const count = details?.card_ids?.length ?? 0;
  /** @type {Record<string, Child>} */
  const sentences = {
    retract: ["Retracted ", card],
    forget: ["Forgot ", key ? keyLink(key) : "a fact"],
    erase: `Erased ${counted(erased_ids?.length ?? 0, "card")}`,
    learn: count ? `Read ${counted(count, "turn")} for facts` : "Read turns for facts",
    use: ["Answered with ", details?.card_ids?.slice(0, 10).map((id) => [cardLink(id), " "])],
    link: ["Linked ", card, " to ", cardLink(details?.to_id ?? 0)],
    unlink: ["Unlinked ", card, " from ", cardLink(details?.to_id ?? 0)],
    feedback: `Recorded an outcome of ${details?.reward}`,
    configure: `Changed settings: ${JSON.stringify(details?.settings)}`,
    calibrate: `Set the threshold to ${details?.threshold ?? "the default"}`,
  };
  return sentences[type] ?? type;
}

/** @param {JournalEvent} event */
const eventRow = (event) =>
  h("li", { key: event.id }, [
    h("div", [
      event.type === "card" ? cardText(event) : h("div", [happening(event), event.reason && `: ${event.reason}`]),
      h("div", { class: "meta" }, [
        badge(event.type, TONES[event.type]),
        h("span", `#${event.id}`),
        date(event.recorded_at, moment),
      ]),
    ]),
  ]);

/** @param {RecentQuery["result"]} result */
function results(result) {
  /** @param {string} label @param {Child} content */
  const folded = (label, content) => h("details", { class: "results" }, [h("summary", label), content]);
  if (typeof result === "string") return result && folded("The context", h("pre", result));
  const hits = Array.isArray(result) ? result : result.hits;
  return (
    hits.length > 0 &&
    folded(
      counted(hits.length, "result"),
      h(
        "ol",
        hits.map((hit) => h("li", cardText(hit))),
      ),
    )
  );
}

/** @param {RecentQuery} asked */
const queryRow = ({ query, verb, at, result }) =>
  h("li", { key: at }, [
    h("div", [
      link("ask", { q: query }, shortened(query, 300) || "(no text)", {
        class: "text",
        dir: "auto",
        title: "Ask it again",
      }),
      h("div", { class: "meta" }, [
        badge(verb),
        typeof result === "object" && "reason" in result && result.reason && badge("Refused", "warn"),
        date(at, moment),
      ]),
      results(result),
    ]),
  ]);

export const Activity = Vue.defineComponent(() => {
  const count = Vue.ref(PAGE);
  const events = useLoaded(
    async () => {
      const wanted = count.value;
      return eventsUpTo(await call("head", { recorded_at: route.at }), wanted);
    },
    () => journal.events,
  );
  /** @type {Loaded<RecentQuery[]>} */
  const queries = useLoaded(
    () => call("recent_queries"),
    () => journal.polls,
  );

  /** @param {JournalEvent[]} found */
  const eventList = (found) => [
    found.length
      ? h("ul", { class: "rows" }, found.map(eventRow))
      : empty(
          "activity",
          route.at ? "Nothing had been written by then" : "No events yet",
          "Events are dated by when they were written.",
        ),
    found.length === count.value && button("Show earlier", () => (count.value += PAGE), { class: "more" }),
  ];
  /** @param {RecentQuery[]} all */
  function queryList(all) {
    const found = all.filter(({ at }) => !route.at || Date.parse(at) <= Date.parse(route.at));
    const advice = "Those sent to this server are kept in its memory, until it stops or something is erased.";
    return found.length ? h("ul", { class: "rows" }, found.map(queryRow)) : empty("ask", "No queries", advice);
  }

  return () => [
    heading("Activity", "What is written and asked in this scope, as it happens."),
    h("div", { class: "columns" }, [
      section("Events", whenLoaded(events, eventList)),
      section("Last queries", whenLoaded(queries, queryList)),
    ]),
  ];
});
