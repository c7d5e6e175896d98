import { ApiError, stream } from "../data/api.js";
import { noteOwnChange } from "../data/journal.js";
import { button, changeButton, link } from "../parts/controls.js";
import { announce } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";
import { failure, heading, section } from "../parts/states.js";
import { route } from "../route.js";
import { counted, shortened } from "../words.js";

const { h } = Vue;
const LARGEST_MIB = 32;
const BAD_RECORDS_SHOWN = 10;

/** @typedef {{stage: string, done: number, total: number | null}} Progress */

/** The file that was last dropped on the page, until this view takes it. */
export const dropped = Vue.shallowRef(/** @type {File | null} */ (null));

/** @param {File} file @returns {Promise<string>} */
function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",").at(-1) ?? "");
    reader.onerror = () => reject(new ApiError({ message: "The file cannot be read", hint: "Zip a folder first." }));
    reader.readAsDataURL(file);
  });
}

/** @param {File} file @param {object} options @param {(progress: Progress) => void} onProgress
 * @returns {Promise<ImportReport>} */
async function upload(file, options, onProgress) {
  if (!file.size) throw new ApiError({ message: "The file is empty" });
  if (file.size > LARGEST_MIB * 2 ** 20) {
    throw new ApiError({ message: `The file is over ${LARGEST_MIB} MiB`, hint: "Zip it, or use memdb import." });
  }
  const request = { ...options, scope: route.scope, filename: file.name, content: await base64Of(file) };
  for await (const line of stream("import", request)) {
    if (line.result) return line.result;
    onProgress(line.progress);
  }
  throw new ApiError({ message: "The reply was cut short", hint: "Importing the file again adds no duplicates." });
}

/** @param {ImportReport} report */
function summary(report) {
  const { created, superseded, unchanged, skipped, moved_to_metadata } = report;
  const counts = { new: created, "new versions": superseded, "already there": unchanged, ...(skipped && { skipped }) };
  const remarks = [
    `Read as ${Object.keys(report.formats).join(", ")}`,
    moved_to_metadata.length > 0 && `Kept as metadata: ${moved_to_metadata.join(", ")}`,
    ...Object.entries(report.left_out).map(([what, count]) => `Left out: ${what} (${count})`),
    ...Object.entries(report.changed).map(([what, count]) => `Changed: ${what} (${count})`),
    ...report.notes,
    ...report.bad_records.slice(0, BAD_RECORDS_SHOWN).map(({ place, error }) => `Skipped ${place}: ${error}`),
  ];
  return [
    h(
      "div",
      { class: "counts" },
      Object.entries(counts).map(([name, count]) => h("div", [h("b", count.toLocaleString()), h("small", name)])),
    ),
    h(
      "ul",
      { class: "remarks" },
      remarks.map((remark) => remark && h("li", remark)),
    ),
  ];
}

/** @param {ImportReport["sample"]} sample */
const firstRecords = (sample) =>
  h(
    "ul",
    { class: "rows" },
    sample.map(({ text, key }) =>
      h("li", [
        h("div", { dir: "auto" }, shortened(String(text ?? ""), 300)),
        key && h("small", { class: "key" }, String(key)),
      ]),
    ),
  );

/** @param {Progress} progress */
const progressBar = ({ stage, done, total }) => [
  h("progress", { "aria-label": "Progress", ...(total && { value: done / total }) }),
  h("small", stage === "embedding" ? `Indexed ${counted(done, "card")} for search…` : "Reading…"),
];

export const Import = Vue.defineComponent(() => {
  const blank = () => ({
    file: /** @type {File | null} */ (null),
    options: { preview: true, skip_bad: false },
    progress: /** @type {Progress | null} */ (null),
    report: /** @type {ImportReport | null} */ (null),
    error: /** @type {Failure | null} */ (null),
  });
  const state = Vue.shallowReactive(blank());
  const reset = () => Object.assign(state, blank());

  /** @param {File | null | undefined} file */
  async function run(file, options = blank().options) {
    if (!file || state.progress) return;
    Object.assign(state, blank(), { file, options, progress: { stage: "reading", done: 0, total: null } });
    try {
      state.report = await upload(file, options, (progress) => Object.assign(state, { progress }));
      // The reader may have gone to another view by now.
      if (!options.preview) announce(`Imported ${counted(state.report.created + state.report.superseded, "card")}.`);
    } catch (error) {
      state.error = /** @type {Failure} */ (error);
      if (!options.preview) announce(`The import failed. ${state.error.message}.`);
    }
    state.progress = null;
    if (!options.preview) noteOwnChange();
  }
  Vue.watch(
    dropped,
    (file) => {
      dropped.value = null;
      run(file);
    },
    { immediate: true },
  );

  const chooser = () =>
    h("label", { class: "empty drop" }, [
      icon("import"),
      h("strong", "Drop a file here, or choose one"),
      h("p", "CSV, JSON, or an export of ChatGPT, Claude Code, Telegram, mem0 or memdb. A zip will do."),
      h("input", {
        type: "file",
        onChange: (/** @type {Event} */ event) => run(/** @type {HTMLInputElement} */ (event.target).files?.[0]),
      }),
    ]);

  function nextSteps() {
    const { file, options, report, error } = state;
    const maySkip = error?.code === "invalid_input" && !options.skip_bad;
    return h("div", { class: "actions" }, [
      report &&
        options.preview &&
        changeButton("Import", () => run(file, { ...options, preview: false }), { class: "primary" }),
      report && !options.preview && link("cards", {}, "See the cards", { class: "button primary" }),
      maySkip && button("Preview without bad records", () => run(file, { preview: true, skip_bad: true })),
      button("Choose another file", reset),
    ]);
  }

  /** @param {File} file */
  function status({ name }) {
    const { options, progress, report, error } = state;
    if (progress) return [h("strong", `${options.preview ? "Checking" : "Importing"} ${name}`), progressBar(progress)];
    const title = options.preview ? `Preview of ${name}. Nothing is saved yet.` : `Imported ${name}`;
    return [h("strong", error ? name : title), error && failure(error), report && summary(report), nextSteps()];
  }

  return () => [
    heading("Import", "You see what a file holds before anything is saved. Importing it again adds no duplicates."),
    state.file ? h("div", { class: "panel", "aria-live": "polite" }, status(state.file)) : chooser(),
    state.report?.sample.length ? section("The first records", firstRecords(state.report.sample)) : null,
  ];
});
