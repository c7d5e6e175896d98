// All that a view shows is in the address, so links can be shared and the back button works.
// It is in the fragment, which no server or proxy logs.

/** @typedef {Record<string, string | number | null | undefined>} Parameters */

/** `at` is the moment that the whole page is moved to, or null for the present. */
export const route = Vue.reactive({
  view: "",
  scope: "",
  at: /** @type {string | null} */ (null),
  parameters: /** @type {Record<string, string>} */ ({}),
});

function readAddress() {
  const [, view = "", query = ""] = location.hash.match(/^#\/([^?]*)\??(.*)/) ?? [];
  const { scope = "", at = "", ...parameters } = Object.fromEntries(new URLSearchParams(query));
  Object.assign(route, { view: scope ? view || "profile" : "scopes", scope });
  route.at = Number.isNaN(Date.parse(at)) ? null : new Date(at).toISOString();
  for (const name of Object.keys(route.parameters)) if (!(name in parameters)) delete route.parameters[name];
  Object.assign(route.parameters, parameters);
}

/** The address of a view, in the same scope and at the same date unless told otherwise.
 * @param {string} view @param {Parameters} parameters */
export function address(view, parameters = {}) {
  const given = Object.entries({ scope: route.scope, at: route.at, ...parameters }).filter(([, value]) => value);
  return `#/${view}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/** @param {string} target */
export function go(target, { replace = false } = {}) {
  if (target !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", target);
  readAddress();
}

/** Stay in this view, with some parameters changed. @param {Parameters} changes */
export function amend(changes, { replace = false } = {}) {
  go(address(route.view, { ...route.parameters, ...changes }), { replace });
}

addEventListener("hashchange", readAddress);
readAddress();
