// Help, tagging and export.
import { $, clock, count, el, fill, section } from "./dom.js";
import { call } from "./link.js";
import { labelOf, model, run, step } from "./model.js";
import { PLAYER_KEYS } from "./player.js";

const KEY_NAMES = {
  " ": "Space",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  PageUp: "PgUp",
  PageDown: "PgDn",
  Escape: "Esc",
};
const QUERY_FORMS = [
  ["2*city night", "Weights"],
  ["beach -boat", "Without"],
  ["car AND (a OR b)", "Boolean; also NOT"],
  ['said:"hot air"', "Also concept:, tag:, like:"],
];

export const keyCap = (key) => el("kbd", {}, KEY_NAMES[key] ?? key);

export function openHelp(groups) {
  const row = (head, text) => el("div.key", {}, el("span", {}, head), text);
  const commands = ([title, members]) =>
    section(
      title,
      members.map(([, keys, text]) => row(keyCap(keys[0]), text)),
    );
  const player = PLAYER_KEYS.map(([key, text]) => row(keyCap(key), text));
  const forms = QUERY_FORMS.map(([form, text]) => row(el("code", {}, form), text));
  const sections = Object.entries(groups).map(commands);
  fill($("#help"), sections, section("Player", player), section("Queries", forms));
  $("#help").showModal();
}

// Resolves to {tag, remove}, or to nothing if the user thinks better of it.
export function openTagging(shots) {
  const dialog = $("#tagging");
  const input = $("input", dialog);
  $("h2", dialog).textContent = `Tag ${count(shots, "shot")}`;
  fill(
    $("#tags"),
    model.state.tags.map((tag) => new Option(tag)),
  );
  dialog.returnValue = "";
  dialog.showModal();
  input.select();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      const remove = dialog.returnValue === "remove";
      resolve(dialog.returnValue && { tag: input.value.trim(), remove });
    };
  });
}

function summaryTable({ threads }) {
  const row = (cell, texts) => el("tr", {}, ...texts.map((text) => el(cell, {}, text)));
  const rows = threads.map(({ name, found, rejected, first }) =>
    row("td", [labelOf(name), found, rejected, first === undefined ? "–" : clock(first)]),
  );
  const heading = row("th", ["Thread", "Found", "Rejected", "First find"]);
  return rows.length > 0 && el("table", {}, heading, rows);
}

export async function openExport() {
  $("#outcome").textContent = "";
  $("#export").showModal();
  await step();
  fill($("#summary"), section("This session", summaryTable(await call("summary"))));
}

async function download({ target, submitter }) {
  const [format, topic] = [submitter.value, target.topic.value];
  const text = await call("export", { format, topic, fill: target.fill.valueAsNumber });
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  const name = `${topic}.${format === "log" ? "jsonl" : format}`;
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  return `${name} has ${count(text.split("\n").length - 1, "line")}.`;
}

async function makeDetector({ target }) {
  const { name, positives, negatives } = await call("detector", { name: target.concept.value });
  const examples = `${count(positives, "positive")} and ${count(negatives, "negative")}`;
  return `Learnt “${name}” from ${examples}. It can now be searched for.`;
}

function onSubmit(form, work) {
  const tell = (textContent, className) => Object.assign($("#outcome"), { textContent, className });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    tell("Working…", "");
    run(() =>
      work(event).then(
        (text) => tell(text, "done"),
        (error) => tell(error.message, "problem"),
      ),
    );
  });
}

function isOutside(dialog, { clientX, clientY }) {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  return clientX < left || clientX > right || clientY < top || clientY > bottom;
}

export function watchDialogs() {
  onSubmit($("#download"), download);
  onSubmit($("#detector"), makeDetector);
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("pointerdown", (event) => {
      if (event.target === dialog && isOutside(dialog, event)) dialog.close();
    });
  }
}
