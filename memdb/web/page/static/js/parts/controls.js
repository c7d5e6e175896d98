// Links, buttons and inputs.

import { address, amend, route } from "../route.js";

const { h } = Vue;
const TYPING_PAUSE_MS = 300;

/** @param {string} view @param {import("../route.js").Parameters} parameters @param {Child} label */
export const link = (view, parameters, label, attributes = {}) =>
  h("a", { href: address(view, parameters), ...attributes }, [label]);

/** @param {number} id */
export const cardLink = (id) => link("card", { id }, `#${id}`, { class: "id" });

/** @param {Child} label @param {() => unknown} onClick */
export const button = (label, onClick, attributes = {}) =>
  h("button", { type: "button", onClick, ...attributes }, [label]);

/** The past is only to be read. @param {Child} label @param {() => unknown} onClick */
export const changeButton = (label, onClick, attributes = {}) =>
  button(label, onClick, {
    ...attributes,
    ...(route.at && { disabled: true, title: "Return to now to make changes" }),
  });

/** @param {string} label @param {string} name @param {Record<string, unknown> & {help?: string}} attributes */
export const field = (label, name, { help, ...attributes } = {}) =>
  h("label", { class: "field" }, [
    h("span", label),
    h(attributes.rows ? "textarea" : "input", { name, autocomplete: "off", dir: "auto", ...attributes }),
    help && h("small", help),
  ]);

/** Radio buttons, of which the first is chosen. @param {string} name @param {Record<string, string>} labels */
export const choice = (name, labels) =>
  h(
    "div",
    { class: "choice" },
    Object.entries(labels).map(([value, label], place) =>
      h("label", [h("input", { type: "radio", name, value, defaultChecked: place === 0 }), label]),
    ),
  );

/** @param {(values: Record<string, string>) => unknown} handle */
export const submitted = (handle) => (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const values = new FormData(/** @type {HTMLFormElement} */ (event.target));
  handle(/** @type {Record<string, string>} */ (Object.fromEntries(values)));
};

/** An input that shows a parameter of the address. If it is live, typing changes the address. */
const ParameterInput = Vue.defineComponent(
  (/** @type {{parameter: string, isLive: boolean}} */ props) => {
    const draft = Vue.ref("");
    let timer = 0;
    Vue.watchEffect(() => {
      draft.value = route.parameters[props.parameter] ?? "";
    });
    Vue.onUnmounted(() => clearTimeout(timer));

    /** @param {Event} event */
    function onInput(event) {
      draft.value = /** @type {HTMLInputElement} */ (event.target).value;
      clearTimeout(timer);
      // One step of history for a filter, not one for each letter.
      const apply = () => amend({ [props.parameter]: draft.value }, { replace: props.parameter in route.parameters });
      if (props.isLive) timer = setTimeout(apply, TYPING_PAUSE_MS);
    }
    return () => h("input", { name: props.parameter, value: draft.value, autocomplete: "off", dir: "auto", onInput });
  },
  { props: ["parameter", "isLive"] },
);

/** @param {string} parameter @param {string} label */
export const filter = (parameter, label) =>
  h(ParameterInput, { parameter, isLive: true, type: "search", placeholder: label, "aria-label": label });

/** A form of one input, which puts it in the address when it is submitted.
 * @param {string} parameter @param {string} label @param {string} verb
 * @param {Record<string, unknown> & {isMain?: boolean}} options */
export const lookup = (parameter, label, verb, { isMain = true, ...attributes } = {}) =>
  h("form", { class: ["lookup", { main: isMain }], onSubmit: submitted((values) => amend(values)) }, [
    h(ParameterInput, {
      parameter,
      isLive: false,
      required: true,
      placeholder: label,
      "aria-label": label,
      ...attributes,
    }),
    h("button", { class: { primary: isMain } }, verb),
  ]);
