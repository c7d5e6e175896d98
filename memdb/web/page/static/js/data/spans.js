// When each version of a fact held.

import { call } from "./api.js";

const AT_ONCE = 4;

/** @typedef {{id: number, from: number, to: number}} Span */

/** @param {JournalEvent} event */
export const takesEffect = (event) => event.at ?? event.valid_from;

/** The database is asked at each moment when something may have changed, so that the rule is not written twice.
 * @param {string} scope @param {string} key @param {JournalEvent[]} events @returns {Promise<Span[]>} */
export async function spansOf(scope, key, events) {
  const times = events.flatMap((event) => [takesEffect(event), event.valid_until ?? []].flat());
  const moments = [...new Set(times)].sort((a, b) => Date.parse(a) - Date.parse(b) || (a < b ? -1 : 1));
  /** @type {(Card | null)[]} */
  const holders = [];
  for (let start = 0; start < moments.length; start += AT_ONCE) {
    const batch = moments.slice(start, start + AT_ONCE);
    holders.push(...(await Promise.all(batch.map((as_of) => call("get", { scope, key, as_of })))));
  }
  /** @type {Span[]} */
  const spans = [];
  holders.forEach((card, place) => {
    if (!card) return;
    const to = place + 1 < moments.length ? Date.parse(moments[place + 1]) : Infinity;
    if (holders[place - 1]?.id === card.id) spans[spans.length - 1].to = to;
    else spans.push({ id: card.id, from: Date.parse(moments[place]), to });
  });
  return spans;
}
