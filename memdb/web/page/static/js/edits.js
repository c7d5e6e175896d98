// The changes that keep history: add, correct, retract and forget.

import { ApiError, call } from "./data/api.js";
import { quoted } from "./parts/cards.js";
import { choice, field } from "./parts/controls.js";
import { propose } from "./parts/dialog.js";
import { day, shortened, startOfDay } from "./words.js";

const { h } = Vue;

/** @param {Remembered} card */
function written({ id, outcome, superseded }) {
  if (outcome === "unchanged") return `#${id} already says so. Nothing changed.`;
  return superseded ? `Saved as #${id}, which replaces #${superseded.id}.` : `Saved as #${id}.`;
}

/** @param {string} text */
function parsedValue(text) {
  try {
    return text.trim() ? JSON.parse(text) : undefined;
  } catch {
    throw new ApiError({ message: "The value is not JSON", hint: 'Write it as 42, "text" or {"name": true}.' });
  }
}

export function add(key = "") {
  const idempotency_key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  propose({
    title: "Add a memory",
    effect: "Agents can recall it at once. If its key is in use, it becomes that fact's next version.",
    confirm: "Add",
    body: () => [
      field("What to remember", "text", { rows: 3, required: true }),
      field("Key (optional)", "key", { defaultValue: key, help: "Names a fact that can change, such as user/home." }),
      h("div", { class: "pair" }, [
        field("True since (optional)", "since", { type: "date" }),
        field("Tags (optional)", "tags", { placeholder: "travel, family" }),
      ]),
    ],
    run: async (form) =>
      written(
        await call("remember", {
          text: form.text,
          key: form.key.trim() || undefined,
          valid_from: form.since ? startOfDay(form.since) : undefined,
          tags: form.tags.match(/[^,\s]([^,]*[^,\s])?/g) ?? undefined,
          idempotency_key,
        }),
      ),
  });
}

/** @param {Card} card */
export function correct(card) {
  const { id, key, kind, tags, importance } = card;
  // These say where the old words came from.
  const { quote, extractor, speaker, ...ownMetadata } = card.metadata;
  propose({
    title: `Correct #${id}`,
    effect: key
      ? "The new words become this fact's next version. The old ones stay in its timeline."
      : "The new words are saved as a new card, and this one is retracted.",
    confirm: "Save",
    body: () => [
      field("What is true", "text", { rows: 3, required: true, defaultValue: card.text }),
      card.value !== null && field("Value, as JSON", "value", { defaultValue: JSON.stringify(card.value) }),
      choice("since", {
        now: "It has changed: the old words were true until now",
        always: `It was wrong: the new words are true since ${day(card.valid_from)}`,
      }),
    ],
    async run(form) {
      const value = parsedValue(form.value ?? "");
      if (form.text === card.text && JSON.stringify(value ?? null) === JSON.stringify(card.value)) {
        return written({ ...card, outcome: "unchanged", superseded: null });
      }
      const since = form.since === "always" ? card.valid_from : undefined;
      /** @type {Remembered} */
      const next = await call("remember", {
        ...{ key, kind, tags, importance, value, text: form.text, valid_from: since, valid_until: card.valid_until },
        metadata: extractor ? ownMetadata : card.metadata,
        expected_id: key ? id : undefined,
      });
      if (key) return written(next);
      await call("retract", { card_id: id, at: since, reason: `corrected by #${next.id}` });
      return `Saved as #${next.id}, and retracted #${id}.`;
    },
  });
}

/** @param {Card} card */
export function retract(card) {
  propose({
    title: `Retract #${card.id}`,
    effect: `Agents stop recalling this card, and any fact learned from it. ${
      card.key ? "The version before it, if there is one, holds again. " : ""
    }Its words stay in the history.`,
    confirm: "Retract",
    body: () => [
      quoted(card.text),
      choice("since", { now: "From now on", always: "From all time: it was never true" }),
      field("Reason (optional)", "reason"),
    ],
    async run(form) {
      const at = form.since === "always" ? card.valid_from : undefined;
      const { current } = await call("retract", { card_id: card.id, at, reason: form.reason || undefined });
      return `Retracted #${card.id}.${current ? ` What holds now: “${shortened(current.text, 80)}”` : ""}`;
    },
  });
}

/** @param {Card} card the version that holds */
export function forget(card) {
  propose({
    title: "Forget this fact",
    effect: "From now on no version of it holds, and no earlier one comes back. Past dates still show it.",
    confirm: "Forget",
    body: () => [quoted(card.text), field("Reason (optional)", "reason")],
    async run(form) {
      await call("forget", { key: card.key, reason: form.reason || undefined });
      return `Forgot ${card.key}. Its timeline is kept.`;
    },
  });
}
