import { call } from "../data/api.js";
import { useLoaded } from "../data/loading.js";
import { correct, forget, retract } from "../edits.js";
import { eraseCards } from "../erasures.js";
import { badge, date, keyLink, placeLink } from "../parts/cards.js";
import { explained, HIDDEN } from "../parts/causes.js";
import { changeButton, link, submitted } from "../parts/controls.js";
import { empty, heading, section, whenLoaded } from "../parts/states.js";
import { chart, loadTimeline, provenance } from "../parts/timeline.js";
import { address, go, route } from "../route.js";
import { moment } from "../words.js";

const { h } = Vue;

/** @param {number} id */
async function loadCard(id) {
  const { at } = route;
  if (!Number.isSafeInteger(id) || id < 1) return null;
  /** @type {Card[]} */
  const [card] = await call("get_cards", { card_ids: [id] }).catch((error) =>
    error.code === "not_found" ? [] : Promise.reject(error),
  );
  if (!card) return null;
  /** @type {[WhyNot, Card[], import("../parts/timeline.js").Timeline | null]} */
  const [why, sources, timeline] = await Promise.all([
    // Whether a card holds does not depend on the question, so this is the cheapest one.
    call("why_not", { card_id: id, query: "-", channels: ["text"], as_of: at }),
    card.sources.length ? call("get_cards", { card_ids: card.sources }) : [],
    card.key && card.kind !== "passage" ? loadTimeline(card.key, 10) : null,
  ]);
  return { card, why, sources, timeline };
}

/** @param {Card} card */
function details(card) {
  /** @param {unknown} value */
  const json = (value) => h("pre", JSON.stringify(value, null, 2));
  const rows = {
    Key: card.key && keyLink(card.key),
    "True from": date(card.valid_from, moment),
    "True until": card.valid_until && date(card.valid_until, moment),
    Written: date(card.recorded_at, moment),
    "Part of": placeLink(card),
    Kind: link("cards", { kind: card.kind }, card.kind),
    Tags: card.tags.length > 0 && card.tags.map((tag) => link("cards", { tag }, tag, { class: "badge plain" })),
    Importance: card.importance.toFixed(2),
    Value: card.value !== null && json(card.value),
    Metadata: Object.keys(card.metadata).length > 0 && json(card.metadata),
  };
  return h(
    "dl",
    { class: "panel" },
    Object.entries(rows).map(([name, value]) => value && [h("dt", name), h("dd", [value])]),
  );
}

/** @param {Card} card */
function whyMissed({ id }) {
  const label = "A question that should have found this card";
  return h("form", { class: "lookup", onSubmit: submitted(({ q }) => go(address("ask", { q, missed: id }))) }, [
    h("input", { name: "q", required: true, placeholder: label, "aria-label": label, autocomplete: "off" }),
    h("button", "Explain"),
  ]);
}

export const CardView = Vue.defineComponent(() => {
  const id = Number(route.parameters.id);
  const loaded = useLoaded(() => loadCard(id));

  return () =>
    whenLoaded(loaded, (found) => {
      if (!found) return empty("cards", "No such card", "It was erased, or it was never in this scope.");
      const { card, why, sources, timeline } = found;
      const holds = !(why.cause in HIDDEN);
      const standing = holds
        ? badge(route.at ? "Held then" : "Holds now", "good")
        : [badge(HIDDEN[why.cause], "warn"), " It ", explained(why)];
      return [
        heading(`Card #${id}`, standing, [
          holds && !card.thread && changeButton("Correct", () => correct(card)),
          why.cause !== "retracted" && changeButton("Retract", () => retract(card)),
          holds && card.key && changeButton("Forget", () => forget(card)),
          changeButton("Erase", () => eraseCards([card], "cards"), { class: "danger" }),
        ]),
        h("div", { class: "panel" }, [
          h("p", { class: "statement", dir: "auto" }, card.text),
          provenance(card, sources),
        ]),
        timeline &&
          section(
            "Timeline",
            chart(timeline),
            h("p", { class: "aside" }, link("fact", { key: card.key }, "This fact's whole history")),
          ),
        section("Why was it missed?", whyMissed(card)),
        section("Details", details(card)),
      ];
    });
});
