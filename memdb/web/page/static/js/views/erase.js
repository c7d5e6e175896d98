import { call } from "../data/api.js";
import { journal } from "../data/journal.js";
import { useLoaded } from "../data/loading.js";
import { eraseCards, eraseScope } from "../erasures.js";
import { cardFacts, cardText } from "../parts/cards.js";
import { button, changeButton, submitted } from "../parts/controls.js";
import { announce } from "../parts/dialog.js";
import { empty, heading, section, whenLoaded } from "../parts/states.js";
import { counted } from "../words.js";

const { h } = Vue;
const PAGE = 200;

export const Erase = Vue.defineComponent(() => {
  // Not in the address: the browser's history would keep the very words to be erased.
  const sought = Vue.shallowRef({ words: "" });
  const spared = Vue.reactive(new Set());
  const shown = Vue.ref(PAGE);
  /** @type {Loaded<Card[] | null>} */
  const loaded = useLoaded(
    async () => (sought.value.words ? call("find_text", { text: sought.value.words }) : null),
    () => journal.upheavals,
  );

  /** @param {Record<string, string>} form */
  function find({ words }) {
    spared.clear();
    shown.value = PAGE;
    sought.value = { words };
  }

  /** @param {Card} card */
  const row = (card) =>
    h("li", { key: card.id }, [
      h("input", {
        type: "checkbox",
        "aria-label": `Erase #${card.id}`,
        checked: !spared.has(card.id),
        onChange: () => spared.delete(card.id) || spared.add(card.id),
      }),
      h("div", [cardText(card), cardFacts(card)]),
    ]);

  /** @param {Card[]} found */
  function matches(found) {
    if (!found.length) return empty("erase", "No card holds these words", "Cards of every date were searched.");
    const listed = found.slice(0, shown.value);
    const chosen = listed.filter(({ id }) => !spared.has(id));
    const count = counted(found.length, "card");
    return [
      h("div", { class: "selection" }, [
        h("b", listed.length < found.length ? `The first ${listed.length} of ${count}` : `Found in ${count}`),
        changeButton(`Erase ${counted(chosen.length, "card")}`, () => eraseCards(chosen), {
          class: "destructive",
          disabled: !chosen.length || loaded.isBusy,
        }),
      ]),
      h("ul", { class: "rows" }, listed.map(row)),
      listed.length < found.length && button("Show more", () => (shown.value += PAGE), { class: "more" }),
    ];
  }

  const eraseAll = () => call("list_cards", { k: 20 }).then(eraseScope, (error) => announce(`${error.message}.`));
  const label = "A phone number, a name, any words";
  return () => [
    heading("Erase", "Find every card that holds some words, old versions and echoes too, and remove them for good."),
    h("form", { class: "lookup main", onSubmit: submitted(find) }, [
      h("input", { name: "words", required: true, placeholder: label, "aria-label": label, autocomplete: "off" }),
      h("button", { class: "primary" }, "Find"),
    ]),
    whenLoaded(loaded, (found) => found && matches(found)),
    section(
      "Everything",
      h("div", { class: "panel danger-zone" }, [
        h("p", "Remove all that this scope has ever held."),
        changeButton("Erase the scope", eraseAll, { class: "danger" }),
      ]),
    ),
  ];
});
