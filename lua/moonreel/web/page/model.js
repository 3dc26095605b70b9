// What is on screen: a view, a place on a thread, and the stretches of threads that the session sent.
import { clamp, complain, debounced } from "./dom.js";
import { call } from "./link.js";

export const NOTHING = { total: 0, from: 1, shots: [] };
export const ARM_LENGTH = 8;

export const model = {
  state: null, // the session's
  view: "grid",
  thread: { name: "query" }, // the main one; with `shot` if it starts from one
  main: NOTHING,
  rank: 1, // the cursor on the main thread
  away: null, // {shot, thread} when the focus has left the main thread
  arms: { time: NOTHING, left: NOTHING, right: NOTHING, history: NOTHING },
  tines: { left: null, right: null }, // the names of the ForkBrowser's two similarity threads
  trail: null, // {arm, shot, rank}: an arm that is being followed stays as it is
  columns: 6,
  row: 0, // the grid's first
  aspect: 4 / 3,
  selection: new Set(),
};

export const shotAt = (rank, window = model.main) => window.shots[rank - window.from];
export const focus = () => model.away?.shot ?? shotAt(model.rank);
export const focusThread = () => model.away?.thread ?? model.thread.name;
export const rankedThread = () => (model.thread.name === "feedback" ? "feedback" : "query");
export const labelOf = (name) => model.state.threads.find((t) => t.name === name)?.label ?? name;

export const events = new EventTarget();
export const announce = (name) => events.dispatchEvent(new Event(name));

let commands = Promise.resolve();
let unfinished = 0;

export const isBusy = () => unfinished > 0;

// Commands run one after another, so that keys typed ahead act on what they would have seen.
export function run(command) {
  unfinished++;
  document.body.classList.add("busy");
  commands = commands
    .then(command)
    .catch(complain)
    .finally(() => document.body.classList.toggle("busy", --unfinished > 0));
  return commands;
}

let pending = [];
let steps = Promise.resolve();

async function exchange(actions, windows) {
  const sent = [...pending, ...actions];
  pending = [];
  const answer = await call("step", { actions: sent, windows });
  const before = model.state;
  model.state = answer.state;
  const ours = answer.results.filter((result) => result.changed).length;
  if (before && answer.state.revision !== before.revision + ours) {
    events.dispatchEvent(new CustomEvent("elsewhere", { detail: before }));
  }
  announce("state");
  return { ...answer, results: answer.results.slice(sent.length - actions.length) };
}

// Sends the pending actions and these, and reads the windows.
export function step(actions = [], windows = []) {
  const answer = steps.then(() => exchange(actions, windows));
  steps = answer.catch(() => {});
  return answer;
}

// Does an action. If it will change a thread, the stretch that is `wanted` comes back with it.
export async function act(action, wanted) {
  const { results, windows } = await step([action], wanted ? [wanted] : []);
  if (results[0].problem) throw new Error(results[0].problem);
  return { ...results[0], window: windows[0] };
}

const sendSoon = debounced(250, () => pending.length > 0 && step().catch(complain));

// For what nothing waits on: where the user went, and what was passed over.
export function report(action) {
  pending.push(action);
  sendSoon();
}

addEventListener("pagehide", () => {
  if (pending.length > 0) call("step", { actions: pending.splice(0) }, { keepalive: true });
});

function covers(first, last) {
  const { from, shots, total } = model.main;
  return total > 0 && from <= Math.max(first, 1) && from + shots.length > Math.min(last, total);
}

// Asks for ranks `first` to `last` of a thread, with some to spare.
export function stretch(thread, first, last) {
  const spare = clamp(last - first + 1, 40, 100);
  const from = Math.max(first - spare, 1);
  return { ...thread, from, count: Math.min(last + spare - from + 1, 2000) };
}

export async function loadMain(first, last, reload) {
  if (!reload && covers(first, last)) return;
  [model.main] = (await step([], [stretch(model.thread, first, last)])).windows;
}

function armWindow(arm, name, shot) {
  const { trail } = model;
  if (trail?.arm !== arm) return { name, shot, count: ARM_LENGTH };
  return { name, shot: trail.shot, from: trail.rank + 1, count: ARM_LENGTH };
}

let tinesLoaded = Promise.resolve();
let visit = 0;

export const whenTinesLoaded = () => tinesLoaded;

// Similarity takes longest, so it follows the rest, and is skipped for a shot that was left at once.
async function loadTines(shot, thisVisit) {
  await new Promise((resolve) => setTimeout(resolve));
  if (visit !== thisVisit) return;
  const arms = ["left", "right"].filter((arm) => model.tines[arm]);
  const wanted = arms.map((arm) => armWindow(arm, model.tines[arm], shot));
  const { windows } = await step([], wanted);
  if (visit !== thisVisit) return;
  for (const [index, window] of windows.entries()) {
    if (window.problem) complain(window.problem);
    model.arms[arms[index]] = { ...window, of: shot };
  }
  announce("change");
}

export async function loadArms() {
  const { arms, trail } = model;
  const shot = focus()?.id;
  visit++;
  for (const arm of Object.keys(arms)) {
    const { from, shots } = arms[arm];
    if (shot && arm === trail?.arm) {
      const passed = trail.rank + 1 - from;
      arms[arm] = { ...arms[arm], from: from + passed, shots: shots.slice(passed) };
    } else if (!shot || (shot !== arms[arm].of && arm in model.tines)) arms[arm] = NOTHING;
  }
  if (!shot) return;
  const wanted = [{ name: "time", shot, count: 2 * ARM_LENGTH + 1 }];
  if (model.view === "fork") wanted.push(armWindow("history", "history", shot));
  const [time, history = NOTHING] = (await step([], wanted)).windows;
  Object.assign(arms, { time, history });
  if (model.away) model.away.shot = shotAt(time.at, time) ?? model.away.shot;
  if (model.view === "fork") tinesLoaded = loadTines(shot, visit).catch(complain);
}

// The shots of an arm, nearest first. The time thread has two: "before" and "after".
export function armShots(arm) {
  const { time } = model.arms;
  if (arm === "before") return time.shots.filter((shot) => shot.rank < time.at).reverse();
  if (arm === "after") return time.shots.filter((shot) => shot.rank > time.at);
  return model.arms[arm].shots.filter((shot) => shot.id !== focus()?.id);
}
