// Light or dark follows the system, until the reader chooses the other.

const THEME = "memdb.theme";
const root = document.documentElement;

root.dataset.theme = localStorage.getItem(THEME) ?? "";

export function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const chosen = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = chosen === system ? "" : chosen;
  localStorage.setItem(THEME, root.dataset.theme);
}
