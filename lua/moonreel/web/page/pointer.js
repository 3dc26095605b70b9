// The mouse on the stage: choosing, dragging out a selection, scrolling and zooming.
import { arrange, mark } from "./commands.js";
import { $, place } from "./dom.js";
import { announce, isBusy, model, run } from "./model.js";
import { follow, goTo, scroll, selectRanks, zoomTo } from "./navigate.js";
import { play } from "./player.js";
import { preview, tiles } from "./stage.js";

const [DRAG_PIXELS, WHEEL_STEP] = [6, 90];
const stage = $("#stage");

const tileOf = (event) => event.target.closest(".tile")?.tile;

async function choose({ shot, arm }, event) {
  const { selection } = model;
  const adds = event.shiftKey || event.ctrlKey || event.metaKey;
  if (model.view === "grid" && event.shiftKey) selectRanks(model.rank, shot.rank);
  else if (adds && !selection.delete(shot.id)) selection.add(shot.id);
  else if (!adds) selection.clear();
  if (arm === "centre" || (adds && model.view !== "grid")) announce("change");
  else await (arm === "main" ? goTo(shot.rank) : follow(arm, shot));
}

const keepGroup = ({ value }) => arrange({ type: "filter", by: model.state.group, value });

let drag = null;

function dragTo(event) {
  const origin = stage.getBoundingClientRect();
  const [width, height] = [Math.abs(event.clientX - drag.x), Math.abs(event.clientY - drag.y)];
  drag.moved ||= width + height > DRAG_PIXELS;
  if (!drag.moved) return;
  const x = Math.min(event.clientX, drag.x) - origin.x;
  const y = Math.min(event.clientY, drag.y) - origin.y;
  const touches = (tile) =>
    tile.x < x + width &&
    tile.x + tile.width > x &&
    tile.y < y + height &&
    tile.y + tile.height > y;
  const inside = tiles().filter(touches);
  model.selection = new Set([...drag.kept, ...inside.map(({ shot }) => shot.id)]);
  place($("#band"), { x, y, width, height });
  $("#band").hidden = false;
  announce("change");
}

let wheeled = 0;

function onWheel(event) {
  event.preventDefault();
  wheeled += event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 3 : 1);
  if (Math.abs(wheeled) < WHEEL_STEP || isBusy()) return;
  const [direction, steps] = [Math.sign(wheeled), Math.trunc(wheeled / WHEEL_STEP)];
  const stride = Math.ceil(model.columns / 8);
  wheeled = 0;
  if (event.ctrlKey) run(() => zoomTo(model.columns + direction * stride));
  else run(() => (model.view === "grid" ? scroll(steps * stride) : goTo(model.rank + direction)));
}

export function watchPointer() {
  stage.addEventListener("pointerdown", (event) => {
    const kept = event.shiftKey || event.ctrlKey || event.metaKey ? [...model.selection] : [];
    if (event.button === 0)
      drag = { x: event.clientX, y: event.clientY, kept, tile: tileOf(event) };
  });
  addEventListener("pointermove", (event) => {
    if (drag) dragTo(event);
    preview(drag ? null : event.target.closest?.(".tile"));
  });
  addEventListener("pointerup", (event) => {
    const tile = drag?.moved ? null : drag?.tile;
    drag = null;
    $("#band").hidden = true;
    if (tile)
      run(() => (event.target.matches(".group") ? keepGroup(tile.shot) : choose(tile, event)));
  });
  // Outside the grid, quick clicks are steps along an arm.
  stage.addEventListener("dblclick", (event) => {
    const tile = tileOf(event);
    if (tile && (model.view === "grid" || tile.arm === "centre")) run(() => play(tile.shot));
  });
  stage.addEventListener("contextmenu", (event) => {
    const tile = tileOf(event);
    if (!tile) return;
    event.preventDefault();
    run(() => mark("relevant", tile));
  });
  stage.addEventListener("wheel", onWheel, { passive: false });
}
