// What an erasure will remove.

import { call } from "../data/api.js";
import { useLoaded } from "../data/loading.js";
import { counted, shortened } from "../words.js";
import { date } from "./cards.js";
import { whenLoaded } from "./states.js";

const { h } = Vue;
const SHOWN = 200;

/** @param {Card} card */
const line = (card) =>
  h("li", [
    h("div", { dir: "auto" }, shortened(card.text, 200)),
    h("small", [`#${card.id} · `, date(card.valid_from)]),
  ]);

/** @param {Card[]} cards */
export const doomedList = (cards, hasMore = false) =>
  h("ul", { class: "preview", tabindex: 0, "aria-label": "To be erased" }, [
    ...cards.slice(0, SHOWN).map(line),
    (hasMore || cards.length > SHOWN) && h("li", "…and more"),
  ]);

/** Every card that holds and passes a filter. @param {object} filter */
async function allCards(filter) {
  /** @type {Card[]} */
  const cards = [];
  for (let cursor; cursor !== null; ) {
    /** @type {Page<Card>} */
    const page = await call("list_cards", { ...filter, cursor, k: 1000 });
    cards.push(...page.items);
    cursor = page.cursor;
  }
  return cards;
}

/** The learned facts and insights that hold, and would go with these cards. @param {Card[]} cards */
async function dependantsOf(cards) {
  const derived = await Promise.all([allCards({ key_prefix: "learned/" }), allCards({ kinds: ["insight"] })]);
  const ids = new Set(cards.map(({ id }) => id));
  const dependants = [];
  // A source is always older than what is made from it.
  for (const card of derived.flat().sort((a, b) => a.id - b.id)) {
    if (ids.has(card.id) || !card.sources.some((id) => ids.has(id))) continue;
    ids.add(card.id);
    dependants.push(card);
  }
  return dependants;
}

const Dependants = Vue.defineComponent(
  (/** @type {{cards: Card[]}} */ { cards }) => {
    const loaded = useLoaded(() => dependantsOf(cards));
    /** @param {Card[]} found */
    const list = (found) =>
      found.length > 0 &&
      h("div", { class: "field" }, [
        h("span", `Also erased: ${counted(found.length, "learned fact")}`),
        doomedList(found),
      ]);
    return () => whenLoaded(loaded, list);
  },
  { props: ["cards"] },
);

/** @param {Card[]} cards */
export const preview = (cards, hasMore = false) => [doomedList(cards, hasMore), h(Dependants, { cards })];
