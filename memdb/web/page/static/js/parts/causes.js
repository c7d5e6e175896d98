// What `why_not` says, in words.

import { cardLink } from "./controls.js";

/** @type {Record<string, string>} */
export const REFUSALS = {
  empty_scope: "The scope holds nothing at that time.",
  no_match: "No card matches the question.",
  weak_evidence: "The closest cards are not close enough, so memdb does not guess.",
  judge: "A judge found no answer in the closest cards.",
};

/** The causes that hide a card from every question, each with a label. @type {Record<string, string>} */
export const HIDDEN = {
  superseded: "Replaced",
  retracted: "Retracted",
  forgotten: "Forgotten",
  erased: "Erased",
  expired: "Expired",
  not_yet_valid: "Not yet true",
  after_pin: "Written later",
};

/** @param {WhyNot} why @returns {Child} */
export function explained({ cause, rank, event_id }) {
  /** @type {Record<string, Child>} */
  const sentences = {
    returned: `was not missed: it came back at rank ${rank}.`,
    abstained: `was found at rank ${rank}, but no card had enough evidence, so memdb refused to answer.`,
    outranked: `was found at rank ${rank}, past the hits that are returned.`,
    unmatched: "holds, but is not among the 50 best matches for this question.",
    filtered: "is left out by a filter, or by the time that the question names.",
    superseded: ["was replaced by a newer version, ", cardLink(event_id ?? 0), "."],
    retracted: `was retracted, by event ${event_id}.`,
    forgotten: `belongs to a fact that was forgotten, by event ${event_id}.`,
    erased: `was erased, by event ${event_id}.`,
    expired: "has expired.",
    not_yet_valid: "is not yet true at the time asked about.",
    after_pin: "was written after the question was asked.",
  };
  return sentences[cause] ?? `is hidden: ${cause}.`;
}
