const { h } = Vue;

const PATHS = {
  profile: "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8M4.5 20c1-3.5 4-5 7.5-5s6.5 1.5 7.5 5",
  ask: "M11 18a7 7 0 1 0 0-14 7 7 0 0 0 0 14M16 16l4.5 4.5",
  cards: "M4 9h16v11H4zM6.5 6h11M9 3h6",
  facts: "M4 6h7M8 12h8M13 18h7",
  threads: "M4 5h16v11h-9l-4 4v-4H4z",
  documents: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h6",
  activity: "M3 12h4l3-7 4 14 3-7h4",
  import: "M12 15V4M8 8l4-4 4 4M4 15v5h16v-5",
  erase: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  add: "M12 5v14M5 12h14",
  clock: "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18M12 7v5l3 2",
  theme: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5",
  choose: "M8 9l4-4 4 4M8 15l4 4 4-4",
  close: "M6 6l12 12M18 6L6 18",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  h("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: PATHS[name] }));
