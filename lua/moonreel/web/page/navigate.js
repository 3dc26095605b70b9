// Moving through threads, and telling the session where the user went and what was passed over.
import { clamp } from "./dom.js";
import { gridShape } from "./layouts.js";
import {
  ARM_LENGTH,
  act,
  announce,
  armShots,
  focus,
  focusThread,
  loadArms,
  loadMain,
  model,
  NOTHING,
  report,
  shotAt,
  step,
  stretch,
  whenTinesLoaded,
} from "./model.js";

export const [FEWEST_COLUMNS, MOST_COLUMNS] = [2, 30];
const OVERVIEW_COLUMNS = 20;

// A shot counts as seen only if it was on screen this long, and this wide.
const [GLANCE_MILLISECONDS, LEGIBLE_PIXELS] = [250, 60];

let onScreenSince = new Map();

function watchScreen() {
  const { first, last, width } = gridShape();
  const inGrid = model.main.shots.filter(({ rank }) => rank >= first && rank <= last);
  const shots = model.view !== "grid" ? [focus()] : width >= LEGIBLE_PIXELS ? inGrid : [];
  const now = performance.now();
  onScreenSince = new Map(
    shots.filter(Boolean).map(({ id }) => [id, onScreenSince.get(id) ?? now]),
  );
}

function passOver(shots) {
  const latest = performance.now() - GLANCE_MILLISECONDS;
  const passed = shots.filter((shot) => shot && !shot.seen && onScreenSince.get(shot.id) <= latest);
  for (const shot of passed) shot.seen = true;
  if (passed.length > 0) report({ type: "seen", shots: passed.map(({ id }) => id) });
}

function leaveFor(rank) {
  const before = (shot) => shot.rank < rank;
  passOver(model.view === "grid" ? model.main.shots.filter(before) : [focus()]);
}

function keepCursorInView() {
  const { rows } = gridShape();
  const rowOf = (rank) => Math.floor((rank - 1) / model.columns);
  const lowest = Math.max(rowOf(model.main.total) - rows + 1, 0);
  model.row = clamp(Math.min(model.row, lowest), rowOf(model.rank) - rows + 1, rowOf(model.rank));
}

function visibleRanks() {
  if (model.view !== "grid") return [model.rank - ARM_LENGTH, model.rank + ARM_LENGTH];
  keepCursorInView();
  const { first, last } = gridShape();
  return [first, last + model.columns];
}

const loadAroundCursor = (reload) => loadMain(...visibleRanks(), reload);

// Does an action that changes what the main thread shows, in one round trip.
export async function actInPlace(action) {
  model.main = (await act(action, stretch(model.thread, ...visibleRanks()))).window;
  await refresh();
}

// Loads what the view needs, and draws it.
export async function refresh({ reload = false, moved = false } = {}) {
  await loadAroundCursor(reload);
  model.rank = clamp(model.rank, 1, model.main.total);
  if (model.main.total > 0) await loadAroundCursor(false);
  // Going back through the history must not rewrite it.
  if (moved && focus() && focusThread() !== "history") {
    report({ type: "focus", shot: focus().id, thread: focusThread() });
  }
  if (model.view !== "grid") await loadArms();
  watchScreen();
  announce("change");
}

export function goTo(rank) {
  const target = clamp(rank, 1, model.main.total);
  if (target === model.rank && !model.away) return announce("change");
  leaveFor(target);
  Object.assign(model, { rank: target, away: null, trail: null });
  return refresh({ moved: true });
}

// The cursor moves by `cursorRows`, and further if it would leave the screen.
export function scroll(rows, cursorRows = 0) {
  const shape = gridShape();
  const lowest = Math.max(Math.ceil(model.main.total / model.columns) - shape.rows, 0);
  const by = clamp(model.row + rows, 0, lowest) - model.row;
  const cursorRow = Math.floor((model.rank - 1) / model.columns);
  model.row += by;
  leaveFor(model.row * model.columns + 1);
  const shift = clamp(cursorRow + cursorRows, model.row, model.row + shape.rows - 1) - cursorRow;
  model.rank = clamp(model.rank + shift * model.columns, 1, model.main.total);
  return refresh({ moved: cursorRows !== 0 });
}

// Moves the focus to a shot on an arm of the Cross or ForkBrowser; by default the nearest.
export async function follow(arm, chosen) {
  if (arm in model.tines) await whenTinesLoaded();
  const shot = chosen ?? armShots(arm)[0];
  if (!shot) return;
  const inTime = arm === "before" || arm === "after";
  const origin = model.trail?.arm === arm ? model.trail.shot : focus().id;
  passOver([focus()]);
  model.trail = inTime ? null : { arm, shot: origin, rank: shot.rank };
  model.away = { shot, thread: inTime ? "time" : (model.tines[arm] ?? arm) };
  const retraced = arm === "history" && model.main.shots.find(({ id }) => id === shot.id);
  if (retraced) model.rank = retraced.rank;
  await refresh({ moved: true });
}

// Where the user was on each thread that does not depend on a shot.
const places = new Map();

function enter(thread, place) {
  places.set(model.thread.name, model.thread.shot ? null : { rank: model.rank, row: model.row });
  Object.assign(model, { thread, away: null, trail: null }, place);
  model.selection.clear();
  return refresh({ moved: true });
}

// Until the user moves, one similarity thread after another is about the same shot.
function anchor() {
  const { thread, rank, away } = model;
  const hasMoved = rank > 1 || away || thread.name === "time";
  return (!hasMoved && thread.shot) || focus()?.id;
}

// Makes a thread the main one. Time and similarity threads start from the shot in focus.
export async function showThread(name, shot = anchor(), rank = 1) {
  const thread = ["query", "feedback", "marked"].includes(name) ? { name } : { name, shot };
  const [{ at }] = name === "time" ? (await step([], [{ ...thread, count: 0 }])).windows : [{}];
  const left = name !== model.thread.name && places.get(name);
  await enter(thread, { ...(left || { rank: at ?? rank, row: 0 }), main: NOTHING });
}

// Shows a thread from its top, after the action that computes it afresh, if one is given.
export async function showFromTop(name, action) {
  const [first, last] = visibleRanks();
  const wanted = stretch({ name }, 1, last - first + 1);
  const result = action && (await act(action, wanted));
  places.delete(name);
  await enter({ name }, { rank: 1, row: 0, main: result?.window ?? NOTHING });
  return result;
}

let beforeZoom = null;

export async function showView(view) {
  model.view = view;
  history.replaceState(null, "", `#${view}`);
  if (view !== "grid" && beforeZoom) model.columns = beforeZoom.columns;
  if (view !== "grid") beforeZoom = null;
  model.selection.clear();
  const { away, trail } = model;
  model.trail = null;
  if (view !== "grid" || !away) return refresh();
  // A grid shows one thread: the one that led to the focus.
  await showThread(away.thread, trail?.shot, trail?.rank);
}

// The cursor keeps its height on the screen.
export async function zoomTo(columns) {
  const rowOfCursor = () => Math.floor((model.rank - 1) / model.columns);
  const fraction = (rowOfCursor() - model.row) / gridShape().rows;
  model.columns = clamp(columns, FEWEST_COLUMNS, MOST_COLUMNS);
  model.row = Math.max(rowOfCursor() - Math.round(fraction * gridShape().rows), 0);
  await (model.view === "grid" ? refresh() : showView("grid"));
}

// Active Zooming: out to hundreds of shots of the thread that is being followed, and back again.
export async function toggleOverview() {
  if (!beforeZoom) {
    beforeZoom = { view: model.view, columns: model.columns };
    return zoomTo(Math.max(OVERVIEW_COLUMNS, model.columns));
  }
  const { view, columns } = beforeZoom;
  beforeZoom = null;
  await zoomTo(columns);
  if (view !== "grid") await showView(view);
}

export function selectRanks(first, last) {
  for (let rank = Math.min(first, last); rank <= Math.max(first, last); rank++) {
    if (shotAt(rank)) model.selection.add(shotAt(rank).id);
  }
}
