// The frame around each view: the scope, the menu and the date.

import { access, useToken } from "./data/api.js";
import { journal } from "./data/journal.js";
import { add } from "./edits.js";
import { button, changeButton, link } from "./parts/controls.js";
import { overlays } from "./parts/dialog.js";
import { icon } from "./parts/icons.js";
import { empty } from "./parts/states.js";
import { address, amend, go, route } from "./route.js";
import { toggleTheme } from "./theme.js";
import { Activity } from "./views/activity.js";
import { Ask } from "./views/ask.js";
import { CardView } from "./views/card.js";
import { Cards } from "./views/cards.js";
import { Documents, DocumentView } from "./views/documents.js";
import { Erase } from "./views/erase.js";
import { Fact } from "./views/fact.js";
import { Facts } from "./views/facts.js";
import { dropped, Import } from "./views/import.js";
import { Profile } from "./views/profile.js";
import { Scopes } from "./views/scopes.js";
import { signIn } from "./views/sign-in.js";
import { Thread, Threads } from "./views/threads.js";
import { endOfDay, inputDay, moment, titled } from "./words.js";

const { h } = Vue;

const MENU = /** @type {const} */ ([
  "profile",
  "ask",
  "facts",
  "cards",
  "threads",
  "documents",
  "activity",
  "import",
  "erase",
]);

/** A view of one thing has the parameter that names it, and its place in the menu.
 * @type {Map<string, {view: import("vue").Component, of?: string, under?: string}>} */
const VIEWS = new Map(
  Object.entries({
    scopes: { view: Scopes },
    profile: { view: Profile },
    ask: { view: Ask },
    facts: { view: Facts },
    fact: { view: Fact, of: "key", under: "facts" },
    cards: { view: Cards },
    card: { view: CardView, of: "id", under: "cards" },
    threads: { view: Threads },
    thread: { view: Thread, of: "thread", under: "threads" },
    documents: { view: Documents },
    document: { view: DocumentView, of: "source", under: "documents" },
    activity: { view: Activity },
    import: { view: Import },
    erase: { view: Erase },
  }),
);

/** Changes when the page shows another thing, and not when it is only filtered or moved in time. */
const place = () => JSON.stringify([route.scope, route.view, route.parameters[VIEWS.get(route.view)?.of ?? ""]]);

function sidebar() {
  const current = VIEWS.get(route.view)?.under ?? route.view;
  const scope = [
    h("span", [h("small", "Scope"), h("b", { dir: "auto" }, route.scope || "None chosen")]),
    icon("choose"),
  ];
  return h("aside", [
    h("div", { class: "brand" }, [h("img", { src: "page/icon.svg", alt: "" }), h("span", "memdb")]),
    link("scopes", {}, scope, { class: "scope" }),
    h(
      "nav",
      { "aria-label": "Views" },
      route.scope
        ? MENU.map((view) =>
            link(view, {}, [icon(view), titled(view)], { "aria-current": view === current ? "page" : null }),
          )
        : [],
    ),
    h("footer", [
      button(icon("theme"), toggleTheme, { class: "quiet", "aria-label": "Light or dark", title: "Light or dark" }),
      access.hasToken && button("Sign out", signOut, { class: "quiet" }),
    ]),
  ]);
}

function signOut() {
  useToken(null);
  location.reload();
}

/** Its own component, so that other news does not reset a date that is half typed. */
const DateControl = Vue.defineComponent(() => {
  /** @param {Event} event */
  function onChange(event) {
    const { value, validity } = /** @type {HTMLInputElement} */ (event.target);
    if (validity.valid) amend({ at: value && endOfDay(value) }, { replace: Boolean(route.at && value) });
  }
  return () =>
    h("label", { class: "date" }, [
      icon("clock"),
      h("span", "As of"),
      h("input", {
        type: "date",
        min: "1900-01-01",
        max: "9998-12-31",
        value: inputDay(route.at ?? new Date().toISOString()),
        onChange,
      }),
    ]);
});

const toolbar = () =>
  h("div", { class: ["toolbar", { past: route.at }] }, [
    h(DateControl),
    route.at && h("span", { class: "then" }, `You are looking at ${moment(route.at)}.`),
    !journal.isConnected && h("span", { class: "badge bad", role: "status" }, "Not connected"),
    route.at
      ? button("Return to now", () => amend({ at: null }))
      : changeButton([icon("add"), "Add"], () => add(), { class: "primary", "aria-keyshortcuts": "n" }),
  ]);

/** @param {KeyboardEvent} event */
async function onShortcut(event) {
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  if (isTyping || !route.scope || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "n" && !route.at) {
    event.preventDefault();
    add();
  } else if (event.key === "/") {
    event.preventDefault();
    if (route.view !== "ask") go(address("ask"));
    await Vue.nextTick();
    document.querySelector(/** @type {"input"} */ ("input[name=q]"))?.select();
  }
}

/** @param {DragEvent} event */
const holdsFiles = (event) => event.dataTransfer?.types.includes("Files");

/** A file dropped anywhere is previewed, where the browser would leave the page for it. @param {DragEvent} event */
function onDrop(event) {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  if (!route.scope || access.isRefused) return;
  go(address("import", { at: null }));
  dropped.value = event.dataTransfer?.files[0] ?? null;
}

/** On a phone the menu is wider than the screen. */
function revealMenuItem() {
  const item = document.querySelector(/** @type {"a"} */ ("nav a[aria-current]"));
  item?.parentElement?.scrollTo({ left: item.offsetLeft - (innerWidth - item.offsetWidth) / 2 });
}

export const Shell = Vue.defineComponent(() => {
  const main = Vue.ref(/** @type {HTMLElement | null} */ (null));
  const focusContent = () => main.value?.focus({ preventScroll: true });
  addEventListener("keydown", onShortcut);
  addEventListener("dragover", (event) => holdsFiles(event) && event.preventDefault());
  addEventListener("drop", onDrop);
  Vue.watchEffect(() => {
    document.title = [titled(route.view), route.scope, "memdb"].filter(Boolean).join(" · ");
  });
  Vue.onMounted(revealMenuItem);
  Vue.watch(
    place,
    () => {
      focusContent();
      revealMenuItem();
      scrollTo(0, 0);
    },
    { flush: "post" },
  );

  return () => {
    if (access.isRefused) return signIn();
    const view = VIEWS.get(route.view)?.view;
    return h("div", { class: "shell" }, [
      button("Skip to the content", focusContent, { class: "skip" }),
      sidebar(),
      h("div", { class: "content" }, [
        route.scope && toolbar(),
        h("main", { ref: main, tabindex: -1 }, [
          view ? h(view, { key: place() }) : empty("ask", "No such page", link("profile", {}, "Go to the profile")),
        ]),
      ]),
      overlays(),
    ]);
  };
});
