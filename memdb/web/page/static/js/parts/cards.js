// How a card is shown in a list. Stored text only ever becomes a text node.

import { day, moment, shortened } from "../words.js";
import { cardLink, link } from "./controls.js";

const { h } = Vue;
const LONGEST_IN_A_LIST = 400;

/** @param {string} time */
export const date = (time, format = day) => h("time", { datetime: time, title: moment(time) }, format(time));

/** @param {Child} label @param {"good" | "warn" | "bad" | "plain"} tone */
export const badge = (label, tone = "plain") => h("span", { class: ["badge", tone] }, [label]);

/** @param {string} key */
export const keyLink = (key) => link("fact", { key }, key, { class: "key" });

/** @param {Card} card */
export const cardText = (card) =>
  link("card", { id: card.id }, shortened(card.text, LONGEST_IN_A_LIST), { class: "text", dir: "auto" });

/** @param {string} text */
export const quoted = (text) => h("blockquote", { dir: "auto" }, shortened(text, 400));

/** The document or the conversation that a card is part of. @param {Card} card */
export function placeLink({ kind, metadata, thread }) {
  if (kind === "passage" && typeof metadata.source === "string") {
    return link("document", { source: metadata.source }, metadata.source);
  }
  return thread && link("thread", { thread }, thread);
}

/** @param {Card} card @param {Child[]} notes */
export const cardFacts = (card, notes = []) =>
  h("div", { class: "meta" }, [
    cardLink(card.id),
    date(card.valid_from),
    card.valid_until && h("span", ["until ", date(card.valid_until)]),
    card.key && card.kind !== "passage" && keyLink(card.key),
    card.thread && h("span", ["in ", placeLink(card)]),
    ...card.tags.map((tag) => link("cards", { tag }, tag, { class: "badge plain" })),
    ...notes,
  ]);

/** @param {Card} card */
export const cardRow = (card) => h("li", { key: card.id }, h("div", [cardText(card), cardFacts(card)]));
