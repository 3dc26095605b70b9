// Starts the page where its session stands, and keeps up with what is done to it elsewhere.
import { watchKeys } from "./commands.js";
import { watchDialogs } from "./dialogs.js";
import { $, say } from "./dom.js";
import { drawEmpty, drawFrame, watchFrame } from "./frame.js";
import { drawInspector } from "./inspector.js";
import { call } from "./link.js";
import { events, isBusy, model, run, shotAt, step } from "./model.js";
import { refresh, showFromTop } from "./navigate.js";
import { watchPlayer } from "./player.js";
import { watchPointer } from "./pointer.js";
import { drawSearch, watchSearch } from "./search.js";
import { drawSidebar } from "./sidebar.js";
import { drawStage } from "./stage.js";

const [POLL_MILLISECONDS, RESUMED_DEPTH] = [700, 1000];

function draw() {
  drawStage();
  drawEmpty();
  drawFrame();
  drawSearch();
  drawSidebar();
  drawInspector();
}

// Goes to the session's focus: on the query or feedback thread if it is there, or else in its video.
async function resume() {
  const id = model.state.focus;
  const names = ["query", "feedback"];
  const inOrder = model.thread.name === "feedback" ? names.reverse() : names;
  const threads = [...inOrder.map((name) => ({ name })), { name: "time", shot: id }];
  for (const thread of id ? threads : []) {
    const [window] = (await step([], [{ ...thread, count: RESUMED_DEPTH }])).windows;
    const rank = window.shots.find((shot) => shot.id === id)?.rank;
    if (!rank && !(window.problem && thread.name === "query")) continue;
    Object.assign(model, { thread, rank: rank ?? 1, main: window, away: null, trail: null });
    break;
  }
  await refresh();
}

function catchUp(before) {
  const { query, focus } = model.state;
  if (JSON.stringify(query) !== JSON.stringify(before.query)) return showFromTop("query");
  const hasMoved = focus !== before.focus && focus !== shotAt(model.rank)?.id;
  return hasMoved ? resume() : refresh({ reload: true });
}

async function poll() {
  if (!document.hidden && !isBusy()) await step().catch(({ message }) => say(message, "problem"));
  setTimeout(poll, POLL_MILLISECONDS);
}

async function start() {
  watchFrame(await call("collection"));
  const view = location.hash.slice(1);
  if (["cross", "fork"].includes(view)) model.view = view;
  await step();
  drawFrame();
  events.addEventListener("change", draw);
  events.addEventListener("state", () => isBusy() || drawFrame());
  events.addEventListener("resize", () => run(refresh));
  events.addEventListener("elsewhere", ({ detail }) => run(() => catchUp(detail)));
  await resume();
  new ResizeObserver(() => run(refresh)).observe($("#stage"));
  $(model.state.query ? "#stage" : "#text").focus();
  setTimeout(poll, POLL_MILLISECONDS);
}

for (const watch of [watchKeys, watchPointer, watchSearch, watchPlayer, watchDialogs]) watch();
run(start);
