// A fact's versions and tombstones: drawn against time, and then told one by one.

import { call } from "../data/api.js";
import { spansOf, takesEffect } from "../data/spans.js";
import { address, route } from "../route.js";
import { day, moment, shortened } from "../words.js";
import { badge, cardText, date, placeLink } from "./cards.js";
import { cardLink } from "./controls.js";

const { h } = Vue;
const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** @typedef {Awaited<ReturnType<typeof loadTimeline>>} Timeline */

/** The last `count` events of a fact, with when each version held and the cards that they came from.
 * @param {string} key @param {number} count */
export async function loadTimeline(key, count) {
  const { scope, at } = route;
  /** @type {[JournalEvent[], Card | null]} */
  const [history, holder] = await Promise.all([call("history", { key }), call("get", { key, as_of: at })]);
  const events = history.slice(-count);
  const card_ids = [...new Set(events.flatMap((event) => event.sources ?? []))].slice(0, 1000);
  /** @type {Card[]} */
  const sources = card_ids.length ? await call("get_cards", { scope, card_ids }) : [];
  return { history, events, holder, sources, spans: await spansOf(scope, key, events) };
}

/** @param {Timeline} timeline */
export function chart({ events, spans, holder }) {
  const present = route.at ? Date.parse(route.at) : Date.now();
  const times = [Date.now(), present, ...events.map((event) => Date.parse(takesEffect(event)))];
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const length = Math.max(last - first, MINUTE_MS) * 1.12;
  /** @param {number} time */
  const place = (time) => Math.min(100, ((time - first) / length) * 100);
  /** @param {number} time */
  const left = (time) => ({ left: `${place(time)}%` });
  const format = length < 3 * DAY_MS ? moment : day;

  /** @param {JournalEvent} version */
  function lane(version) {
    const held = spans.filter(({ id }) => id === version.id);
    const ends = events.filter(
      ({ type, card_id, at }) =>
        card_id === version.id || (type === "forget" && held.some(({ to }) => to === Date.parse(at ?? ""))),
    );
    return h(
      "a",
      { class: ["lane", { holds: version.id === holder?.id }], href: address("card", { id: version.id }) },
      [
        h("span", { class: "label", dir: "auto" }, shortened(version.text, 120)),
        h("span", { class: "track" }, [
          ...held.map(({ from, to }) =>
            h("span", {
              class: ["span", { open: to === Infinity }],
              style: { ...left(from), width: `${place(to) - place(from)}%` },
              title: `Held from ${moment(from)}${to === Infinity ? "" : ` to ${moment(to)}`}`,
            }),
          ),
          ...ends.map((end) =>
            h("span", { class: "cross", style: left(Date.parse(takesEffect(end))), title: end.type }, "✕"),
          ),
          h("span", { class: "present", style: left(present) }),
        ]),
      ],
    );
  }

  return h("figure", { class: "chart", "aria-label": "When each version held" }, [
    h("div", { class: "axis" }, h("span", { class: "flag", style: left(present) }, route.at ? "then" : "now")),
    ...events.filter(({ type }) => type === "card").map(lane),
    h(
      "div",
      { class: "axis ticks" },
      [0, 1, 2, 3].map((tick) => h("span", { style: { left: `${tick * 25}%` } }, format(first + (length * tick) / 4))),
    ),
  ]);
}

/** A card's sources, with the words that it was learned from marked. @param {Card} card @param {Card[]} sources */
export function provenance(card, sources) {
  const quote = typeof card.metadata.quote === "string" ? card.metadata.quote : "";
  return sources
    .filter(({ id }) => card.sources.includes(id))
    .map((source) => {
      const start = quote ? source.text.toLowerCase().indexOf(quote.toLowerCase()) : -1;
      const end = start + quote.length;
      const words =
        start < 0
          ? [quote && h("div", h("mark", quote)), shortened(source.text, 400)]
          : [
              start > 200 ? `…${source.text.slice(start - 200, start)}` : source.text.slice(0, start),
              h("mark", source.text.slice(start, end)),
              shortened(source.text.slice(end), 200),
            ];
      return h("blockquote", [
        h("div", { dir: "auto" }, words),
        h("small", [
          quote ? "Learned from " : "Made from ",
          cardLink(source.id),
          source.thread && [" in ", placeLink(source)],
        ]),
      ]);
    });
}

/** @param {Timeline} timeline */
export function story({ history, events, holder, sources }) {
  const retracted = new Set(history.map((event) => event.card_id));
  const present = route.at ? Date.parse(route.at) : Infinity;

  /** @param {JournalEvent} event */
  const version = (event) => [
    cardText(event),
    h("div", { class: "meta" }, [
      cardLink(event.id),
      h("span", ["written ", date(event.recorded_at)]),
      event.id === holder?.id && badge(route.at ? "Held then" : "Holds now", "good"),
      retracted.has(event.id) && badge("Retracted", "bad"),
      event.valid_until === event.valid_from && badge("Ends the fact", "bad"),
      event.valid_until && event.valid_until !== event.valid_from && h("span", ["until ", date(event.valid_until)]),
    ]),
    provenance(event, sources),
  ];
  /** @param {JournalEvent} event */
  const tombstone = ({ card_id, reason }) => [
    h("strong", card_id ? ["Retracted ", cardLink(card_id)] : "Forgotten"),
    reason && h("p", { dir: "auto" }, reason),
  ];

  return h(
    "ol",
    { class: "story", reversed: true },
    events.toReversed().map((event) => {
      const isVersion = event.type === "card";
      const marks = {
        tombstone: !isVersion,
        holds: event.id === holder?.id,
        later: Date.parse(takesEffect(event)) > present,
      };
      return h("li", { key: event.id, class: marks }, [
        date(takesEffect(event)),
        h("div", isVersion ? version(event) : tombstone(event)),
      ]);
    }),
  );
}
