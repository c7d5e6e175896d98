// The dialog in which each change says what it will do, and the notice that says what it did.

import { noteOwnChange } from "../data/journal.js";
import { route } from "../route.js";
import { button, submitted } from "./controls.js";
import { icon } from "./icons.js";
import { failure } from "./states.js";

const { h } = Vue;
const NOTICE_MS = 8000;

const proposed = Vue.shallowRef(/** @type {Action | null} */ (null));
const notice = Vue.ref("");
let noticeTimer = 0;

/** @param {Action} action */
export function propose(action) {
  proposed.value = action;
}

/** @param {string} message */
export function announce(message) {
  notice.value = message;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => announce(""), NOTICE_MS);
}

// A proposal must not outlive the scope that it was made for, as it would by the back button.
Vue.watch([() => route.scope, () => route.view, () => route.at], () => {
  proposed.value = null;
});

const ActionDialog = Vue.defineComponent(
  (/** @type {{action: Action}} */ { action }) => {
    const dialog = Vue.ref(/** @type {HTMLDialogElement | null} */ (null));
    const state = Vue.shallowReactive({ isBusy: false, error: /** @type {Failure | null} */ (null) });
    const close = () => dialog.value?.close();
    Vue.onMounted(() => dialog.value?.showModal());

    /** @param {Record<string, string>} form */
    async function run(form) {
      if (state.isBusy) return;
      Object.assign(state, { isBusy: true, error: null });
      try {
        announce(await action.run(form));
        close();
      } catch (error) {
        state.error = /** @type {Failure} */ (error);
        if (!dialog.value) announce(`${state.error.message}.`);
      }
      state.isBusy = false;
      noteOwnChange();
    }

    function onClose() {
      if (proposed.value === action) proposed.value = null;
    }
    return () =>
      h("dialog", { ref: dialog, "aria-labelledby": "dialog-title", onClose }, [
        h("form", { onSubmit: submitted(run) }, [
          h("h2", { id: "dialog-title" }, action.title),
          h("p", action.effect),
          action.body?.(),
          state.error && failure(state.error),
          h("footer", [
            button("Cancel", close),
            h(
              "button",
              { class: action.isDestructive ? "destructive" : "primary", disabled: state.isBusy },
              action.confirm,
            ),
          ]),
        ]),
      ]);
  },
  { props: ["action"] },
);

export const overlays = () => [
  proposed.value && h(ActionDialog, { action: proposed.value, key: proposed.value.title }),
  h("div", { class: "notices", role: "status" }, [
    notice.value &&
      h("div", { class: "notice" }, [
        h("span", notice.value),
        button(icon("close"), () => announce(""), { class: "quiet", "aria-label": "Dismiss" }),
      ]),
  ]),
];
