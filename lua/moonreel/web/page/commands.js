// Everything that a key or a button does. The help overlay is made from this list.
import { openExport, openHelp, openTagging } from "./dialogs.js";
import { $, say } from "./dom.js";
import { gridShape } from "./layouts.js";
import { act, announce, focus, focusThread, isBusy, model, rankedThread, run } from "./model.js";
import {
  actInPlace,
  follow,
  goTo,
  refresh,
  scroll,
  selectRanks,
  showFromTop,
  showThread,
  showView,
  toggleOverview,
  zoomTo,
} from "./navigate.js";
import { play } from "./player.js";
import { searchLike } from "./search.js";

const STRIDE = 5;

const inGrid = () => model.view === "grid";
const targets = () => (model.selection.size > 0 ? [...model.selection] : focus() && [focus().id]);

function threadOf({ arm }) {
  const fixed = { main: model.thread.name, before: "time", after: "time", history: "history" };
  return fixed[arm] ?? model.tines[arm] ?? focusThread();
}

// Marks a tile, the selection or the shot in focus. Marking one shot the same way again clears it.
export async function mark(as, tile) {
  const single = tile?.shot ?? (model.selection.size === 0 && focus());
  const shots = single ? [single.id] : targets();
  if (!shots) return;
  const thread = tile ? threadOf(tile) : focusThread();
  if (!tile) model.selection.clear();
  await actInPlace({ type: "mark", shots, as: single.mark === as ? "none" : as, thread });
}

// Filters and groups apply to the query and feedback threads.
export const arrange = (action) => showFromTop(rankedThread(), action);

async function feedback() {
  await showFromTop("feedback", { type: "feedback" });
  say("Reranked by the marks, and by the shots that were passed over.");
}

async function rewind(type) {
  const asked = JSON.stringify(model.state.query);
  if (!(await act({ type })).changed) return say(`There is nothing to ${type}.`);
  await refresh({ reload: true });
  const isGone = model.thread.name === "feedback" && model.main.total === 0;
  if (JSON.stringify(model.state.query) !== asked) await showFromTop("query");
  else if (isGone) await showThread("query");
}

async function tag() {
  const shots = targets();
  const chosen = shots && (await openTagging(shots.length));
  if (chosen) await actInPlace({ type: "tag", shots, ...chosen });
}

function move(dx, dy, event) {
  if (inGrid()) {
    const rank = model.rank + dx + dy * model.columns;
    if (event.shiftKey) selectRanks(model.rank, rank);
    return rank >= 1 && goTo(rank);
  }
  if (dx !== 0) return follow(dx < 0 ? "before" : "after");
  if (dy < 0 && model.view === "fork") return follow("history");
  return goTo(dy < 0 && model.away ? model.rank : model.rank + dy);
}

function turnPage(direction) {
  const rows = direction * gridShape().rows;
  return inGrid() ? scroll(rows, rows) : goTo(model.rank + direction * STRIDE);
}

function select(change) {
  change();
  announce("change");
}

function selectScreen() {
  const { first, last } = gridShape();
  if (inGrid()) select(() => selectRanks(first, last));
}

function toggleSelected() {
  const id = focus()?.id;
  if (id) select(() => model.selection.delete(id) || model.selection.add(id));
}

function cycleThread(direction) {
  const names = model.state.threads.map(({ name }) => name);
  return showThread(names.at((names.indexOf(model.thread.name) + direction) % names.length));
}

const zoom = (factor) => zoomTo(Math[factor > 1 ? "ceil" : "floor"](model.columns * factor));
const tine = (arm) => model.view === "fork" && follow(arm);

const togglePanels = () => document.body.classList.toggle("wide");

function typeQuery() {
  $("#text").focus();
  $("#text").select();
}

// Each is [name, keys, what the help says, work]. Those in AT_ONCE do not wait for the session.
const GROUPS = {
  Search: [
    ["search", ["/"], "Type a query", typeQuery],
    ["like", ["s"], "Search by this shot, or the selection", () => searchLike(targets(), false)],
    ["add", ["S"], "Add it to the query's examples", () => searchLike(targets(), true)],
    ["upload", ["I"], "Search by an image file; or drop or paste one", () => $("#upload").click()],
    ["feedback", ["f"], "Rerank by relevance feedback", feedback],
    ["previous", ["["], "Previous thread", () => cycleThread(-1)],
    ["next", ["]"], "Next thread", () => cycleThread(1)],
    ["query", ["q"], "Back to the query thread", () => showThread("query")],
    ["export", ["e"], "Export, or make a detector", openExport],
  ],
  Move: [
    ["left", ["ArrowLeft"], "Left; earlier in the video", (event) => move(-1, 0, event)],
    ["right", ["ArrowRight"], "Right; later in the video", (event) => move(1, 0, event)],
    ["up", ["ArrowUp"], "Up; in the fork, back through the history", (event) => move(0, -1, event)],
    ["down", ["ArrowDown"], "Down the thread", (event) => move(0, 1, event)],
    ["leftTine", [","], "Along the fork's left thread", () => tine("left")],
    ["rightTine", ["."], "Along the fork's right thread", () => tine("right")],
    ["pageUp", ["PageUp"], "A screen up", () => turnPage(-1)],
    ["pageDown", ["PageDown"], "A screen down", () => turnPage(1)],
    ["top", ["Home"], "The top of the thread", () => goTo(1)],
  ],
  Judge: [
    ["relevant", [" "], "Relevant (or right-click); again to clear", () => mark("relevant")],
    ["irrelevant", ["x"], "Not relevant", () => mark("irrelevant")],
    ["clear", ["c"], "Clear the mark", () => mark("none")],
    ["tag", ["t"], "Tag", tag],
    ["select", ["v"], "Select; also Shift and arrows, or drag", toggleSelected],
    ["all", ["a"], "Select the whole screen", selectScreen],
    ["deselect", ["Escape"], "Select nothing", () => select(() => model.selection.clear())],
    ["undo", ["u"], "Undo", () => rewind("undo")],
    ["redo", ["U"], "Redo", () => rewind("redo")],
  ],
  Look: [
    ["grid", ["1"], "Grid", () => showView("grid")],
    ["cross", ["2"], "CrossBrowser", () => showView("cross")],
    ["fork", ["3"], "ForkBrowser", () => showView("fork")],
    ["overview", ["z"], "Zoom out to hundreds of shots, and back", toggleOverview],
    ["zoomOut", ["-"], "Zoom out (or Ctrl and the wheel)", () => zoom(1.2)],
    ["zoomIn", ["+", "="], "Zoom in", () => zoom(1 / 1.2)],
    ["play", ["Enter"], "Play from the shot's start", () => play(focus())],
    ["wide", ["w"], "Hide or show the side panels", togglePanels],
    ["help", ["?"], "This help", () => openHelp(GROUPS)],
  ],
};
const AT_ONCE = ["search", "upload", "play", "wide", "help"];
const ALL = Object.values(GROUPS).flat();

function perform([name, , , work], event) {
  // A key that is held down must not pile up work.
  if (event.repeat && isBusy()) return;
  const waits = !AT_ONCE.includes(name) || (name === "play" && isBusy());
  if (waits) run(() => work(event));
  else work(event);
}

function onKey(event) {
  if (event.defaultPrevented || $("dialog[open]") || event.metaKey) return;
  if ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph")) return;
  const control = event.target.closest("input, select, button");
  if (control && event.key === "Escape") return $("#stage").focus();
  const isButton = control?.matches("button");
  if (isButton ? [" ", "Enter"].includes(event.key) : control) return;
  const command = ALL.find(([, keys]) => keys.includes(event.key));
  if (!command) return;
  event.preventDefault();
  $("#stage").focus();
  perform(command, event);
}

export function watchKeys() {
  addEventListener("keydown", onKey);
  for (const element of document.querySelectorAll("[data-command]")) {
    const command = ALL.find(([name]) => name === element.dataset.command);
    element.title = `${command[2]} (${command[1][0]})`;
    element.addEventListener("click", (event) => perform(command, event));
  }
  // A control that was used with the mouse would otherwise keep the keys.
  let byMouse = false;
  const release = (selector) => (event) => {
    if (byMouse && event.target.closest(`${selector}:not(dialog *)`)) $("#stage").focus();
  };
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, () => (byMouse = type === "pointerdown"), { capture: true });
  }
  addEventListener("click", release("button"), { capture: true });
  addEventListener("change", release(":is(select, #zoom)"));
}
