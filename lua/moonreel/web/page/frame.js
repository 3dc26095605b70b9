// What surrounds the shots: the toolbar, the status line, and the stage when it has nothing to show.
import { arrange } from "./commands.js";
import { keyCap } from "./dialogs.js";
import { $, button, count, el, redraw, setOptions } from "./dom.js";
import { focus, labelOf, model, run } from "./model.js";
import { refresh, zoomTo } from "./navigate.js";
import { thumbnail } from "./pictures.js";
import { searchFor, searchLike, term } from "./search.js";
import { filterLabel } from "./sidebar.js";

const MOST_CONCEPTS = 60;
const UNANCHORED = ["query", "time", "history", "feedback", "marked"];
const HINTS = {
  grid: { z: "overview", a: "select all" },
  cross: { ArrowDown: "next", ArrowRight: "later" },
  fork: { ",": "left", ".": "right", ArrowUp: "back" },
};
const WHY_EMPTY = {
  query: "No shot answers this query.",
  feedback: "Mark some shots as relevant with Space, then press f.",
  marked: "No shot is marked relevant yet. Space marks the one in focus.",
};

let collection;

function sample(id) {
  const image = el("img", { alt: id });
  thumbnail(id).then((url) => url && image.setAttribute("src", url));
  return button(".sample", `Search by ${id}`, () => run(() => searchLike([id])), image);
}

function welcome() {
  const { shots, concepts, samples } = collection;
  const chip = (name) =>
    button(".chip", "", () => run(() => searchFor(term("concept", name))), name);
  if (shots === 0) return el("p", {}, "The collection is empty. Add to it with moonreel index.");
  return [
    el("h2", {}, `Search ${count(shots, "shot")}`),
    el("p", {}, "Press ", keyCap("/"), " and type, drop an image, or start from one of these."),
    el("div.chips", {}, concepts.slice(0, MOST_CONCEPTS).map(chip)),
    el("div.samples", {}, samples.map(sample)),
  ];
}

export function drawEmpty() {
  const { thread, main, state } = model;
  const filtered = state.filter && ["query", "feedback"].includes(thread.name);
  const usual = filtered ? "No shot passes the filter." : WHY_EMPTY[thread.name];
  const why = main.problem ?? usual ?? "This thread has no shots yet.";
  const isNew = thread.name === "query" && !state.query;
  $("#empty").hidden = Boolean(focus());
  redraw($("#empty"), isNew || why, () => (isNew ? welcome() : el("p", {}, why)));
}

function drawTines() {
  const similar = model.state.threads.filter(({ name }) => !UNANCHORED.includes(name));
  const pairs = similar.map(({ name, label }) => [name, label]);
  const second = similar.find(({ name }) => name === "semantic") ?? similar[1];
  model.tines.left ??= similar[0]?.name;
  model.tines.right ??= second?.name;
  for (const arm of ["left", "right"]) setOptions($(`#${arm}-tine`), pairs, model.tines[arm]);
}

export function drawFrame() {
  const { view, thread, main, rank, state, selection } = model;
  document.body.dataset.view = view;
  for (const element of $(".switch").children) {
    element.ariaPressed = element.dataset.command === view;
  }
  const place = main.total > 0 && `${rank.toLocaleString("en")} of ${count(main.total, "shot")}`;
  const origin = !UNANCHORED.includes(thread.name) && thread.shot && ` · from ${thread.shot}`;
  const title = [el("b", {}, labelOf(thread.name).split(":")[0]), place, origin];
  redraw($("#title"), [thread, place], () => title);
  const clear = () => run(() => arrange({ type: "filter" }));
  const filter = state.filter && filterLabel(state.filter);
  redraw($("#filter"), [filter], () => filter && button(".chip", "Remove", clear, `${filter} ×`));
  $("#group").value = state.group ?? "";
  $("#zoom").value = -model.columns;
  $("[data-command=undo]").disabled = !state.can_undo;
  $("[data-command=redo]").disabled = !state.can_redo;
  const tallies = { selected: selection.size, ...state };
  const shown = ["selected", "relevant", "irrelevant", "seen"].slice(selection.size > 0 ? 0 : 1);
  const tally = (name) => el(`span.${name}`, {}, el("b", {}, tallies[name]), ` ${name}`);
  redraw($("#counts"), [tallies], () => shown.map(tally));
  const hints = { " ": "relevant", x: "not", ...HINTS[view], s: "similar", Enter: "play" };
  const hint = ([key, text]) => el("span", {}, keyCap(key), text);
  redraw($("#hints"), view, () => Object.entries({ ...hints, "?": "all keys" }).map(hint));
  drawTines();
}

function onChoice(selector, work) {
  $(selector).addEventListener("change", ({ target: { value } }) => run(() => work(value)));
}

export function watchFrame(about) {
  collection = about;
  document.title = `${about.name} · moonreel`;
  $("#collection").textContent = `${about.name} · session ${about.session}`;
  onChoice("#group", (by) => arrange({ type: "group", by: by || undefined }));
  for (const arm of ["left", "right"]) {
    onChoice(`#${arm}-tine`, (name) => {
      model.tines[arm] = name;
      model.trail = null;
      return refresh();
    });
  }
  $("#zoom").addEventListener("input", ({ target: { value } }) => run(() => zoomTo(-value)));
}
