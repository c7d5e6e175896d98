// Times and counts, in the reader's zone and locale.

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string | number} time */
export const day = (time) => DAY.format(new Date(time));

/** @param {string | number} time */
export const moment = (time) => MOMENT.format(new Date(time));

/** The value of a date input. @param {string} time */
export function inputDay(time) {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** @param {string} value of a date input */
export const startOfDay = (value) => new Date(`${value}T00:00:00`).toISOString();

/** @param {string} value of a date input */
export const endOfDay = (value) => new Date(`${value}T23:59:59.999`).toISOString();

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const titled = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} text @param {number} length */
export const shortened = (text, length) => (text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text);
