// Headings, and what stands in for content that is loading, missing or broken.

import { button } from "./controls.js";
import { icon } from "./icons.js";

const { h } = Vue;

/** @param {Child} title @param {Child} lead @param {Child[]} actions */
export const heading = (title, lead, actions = []) =>
  h("header", { class: "heading" }, [
    h("div", [h("h1", { dir: "auto" }, [title]), h("p", [lead])]),
    h("div", { class: "actions" }, actions),
  ]);

/** @param {string} title @param {Child[]} content */
export const section = (title, ...content) => h("section", { "aria-label": title }, [h("h2", title), ...content]);

/** @param {import("./icons.js").IconName} picture @param {string} title @param {Child} advice @param {Child} [action] */
export const empty = (picture, title, advice, action) =>
  h("div", { class: "empty" }, [icon(picture), h("strong", title), h("p", [advice]), action]);

/** @param {Failure} error @param {() => void} [retry] */
export const failure = (error, retry) =>
  h("div", { class: "failure", role: "alert" }, [
    h("div", [h("strong", error.message), error.hint && h("p", error.hint)]),
    retry && button("Try again", retry),
  ]);

/** @template Value @param {Loaded<Value>} loaded @param {(value: Value) => Child} show */
export function whenLoaded(loaded, show) {
  if (loaded.error) return failure(loaded.error, loaded.retry);
  if (loaded.value === undefined) return h("div", { class: "skeleton", role: "status", "aria-label": "Loading" });
  return h("div", { class: "loaded", "aria-busy": loaded.isBusy }, [show(loaded.value)]);
}

/** @template Item @param {{loaded: Loaded<Page<Item>>, more: () => void}} pages
 * @param {(item: Item) => Child} row @param {() => Child} ifEmpty */
export const pagedList = ({ loaded, more }, row, ifEmpty) =>
  whenLoaded(loaded, ({ items, cursor }) => [
    items.length ? h("ul", { class: "rows" }, items.map(row)) : cursor === null && ifEmpty(),
    cursor !== null && button("Show more", more, { class: "more" }),
  ]);
