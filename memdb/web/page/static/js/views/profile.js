import { read } from "../data/api.js";
import { useLoaded } from "../data/loading.js";
import { add, correct, forget, retract } from "../edits.js";
import { cardFacts, cardText } from "../parts/cards.js";
import { changeButton, link } from "../parts/controls.js";
import { empty, heading, whenLoaded } from "../parts/states.js";
import { route } from "../route.js";

const { h } = Vue;
const SHOWN = 100;

/** @param {Card} card */
const row = (card) =>
  h("li", { key: card.id }, [
    h("div", [cardText(card), cardFacts(card)]),
    h("div", { class: "actions" }, [
      changeButton("Correct", () => correct(card), { class: "quiet" }),
      card.key
        ? changeButton("Forget", () => forget(card), { class: "quiet" })
        : changeButton("Retract", () => retract(card), { class: "quiet" }),
    ]),
  ]);

function nothing() {
  if (route.at) return empty("clock", "Nothing was known then", "Choose a later date, or return to now.");
  return empty(
    "profile",
    "No facts yet",
    ["They appear as an agent learns or remembers them. You can also ", link("import", {}, "import a file"), "."],
    changeButton("Add the first one", () => add(), { class: "primary" }),
  );
}

export const Profile = Vue.defineComponent(() => {
  /** @type {Loaded<Card[]>} */
  const loaded = useLoaded(() => read("profile", { k: SHOWN }));
  return () => [
    heading(
      "Profile",
      "What an agent keeps in mind: instructions first, then constraints, then the rest by importance.",
    ),
    whenLoaded(loaded, (cards) => [
      cards.length ? h("ul", { class: "rows" }, cards.map(row)) : nothing(),
      cards.length === SHOWN &&
        h("p", { class: "aside" }, [`These are the first ${SHOWN}. `, link("cards", {}, "Browse all cards")]),
    ]),
  ];
});
