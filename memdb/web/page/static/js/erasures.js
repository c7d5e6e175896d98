// The changes that cannot be undone. Each shows what it will remove.

import { ApiError, call } from "./data/api.js";
import { quoted } from "./parts/cards.js";
import { field } from "./parts/controls.js";
import { propose } from "./parts/dialog.js";
import { doomedList, preview } from "./parts/erasure-preview.js";
import { address, go, route } from "./route.js";
import { counted } from "./words.js";

const FOR_GOOD = "The words are removed from every date, with any fact learned from them. This cannot be undone.";

/** @param {string} title @param {() => Child} body
 * @param {() => Promise<{erased: number}>} erase @param {string} [nextView] */
function proposeErasure(title, body, erase, nextView) {
  propose({
    title,
    body,
    effect: FOR_GOOD,
    confirm: "Erase for good",
    isDestructive: true,
    async run() {
      const { erased } = await erase();
      if (nextView) go(address(nextView), { replace: true });
      return `Erased ${counted(erased, "card")}.`;
    },
  });
}

/** @param {Card[]} cards @param {string} [nextView] */
export function eraseCards(cards, nextView) {
  const erase = () => call("erase_cards", { card_ids: cards.map((card) => card.id) });
  proposeErasure(`Erase ${counted(cards.length, "card")}`, () => preview(cards), erase, nextView);
}

/** @param {string} key @param {Card[]} versions */
export function eraseFact(key, versions) {
  const title = `Erase this fact, with its ${counted(versions.length, "version")}`;
  proposeErasure(
    title,
    () => preview(versions),
    () => call("erase_key", { key }),
    "facts",
  );
}

/** @param {string} thread @param {Page<Card>} turns */
export function eraseThread(thread, { items, cursor }) {
  const body = () => preview(items.toReversed(), cursor !== null);
  proposeErasure("Erase this whole thread", body, () => call("erase_thread", { thread }), "threads");
}

/** @param {string} source @param {string} text */
export function eraseDocument(source, text) {
  const body = () => quoted(text);
  proposeErasure("Erase every version of this document", body, () => call("documents/erase", { source }), "documents");
}

/** @param {Page<Card>} newest */
export function eraseScope({ items, cursor }) {
  const scope = route.scope;
  propose({
    title: `Erase all of ${scope}`,
    effect: "Every card, thread and document of this scope is removed from every date. This cannot be undone.",
    confirm: "Erase for good",
    isDestructive: true,
    body: () => [
      field("Type the scope's name to confirm", "name", { required: true }),
      items.length > 0 && doomedList(items, cursor !== null),
    ],
    async run({ name }) {
      if (name !== scope) throw new ApiError({ message: "That is not this scope's name", hint: "Nothing was erased." });
      const { erased } = await call("erase_scope", { scope });
      return `Erased ${counted(erased, "card")}.`;
    },
  });
}
