// Where each shot goes in each view. A layout is a list of tiles and the rails behind them.
import { $ } from "./dom.js";
import { ARM_LENGTH, armShots, focus, labelOf, model, shotAt } from "./model.js";

const MARGIN = 14;
const GAP = 10;

function stageSize() {
  const { clientWidth, clientHeight } = $("#stage");
  return { width: clientWidth, height: clientHeight };
}

// `rows` fit whole; part of one more may show.
export function gridShape() {
  const stage = stageSize();
  const { columns, aspect, row } = model;
  const pitch = Math.max(stage.width - 2 * MARGIN, 100) / columns;
  const gap = Math.min(GAP, Math.ceil(pitch / 20));
  const width = pitch - gap + gap / columns;
  const height = width / aspect;
  const rows = Math.max(Math.floor((stage.height - MARGIN + gap) / (height + gap)), 1);
  return { gap, width, height, rows, first: row * columns + 1, last: (row + rows) * columns };
}

function grid() {
  const { gap, width, height, first, last } = gridShape();
  const { columns } = model;
  const tiles = [];
  for (let rank = first; rank <= last + columns; rank++) {
    const shot = shotAt(rank);
    if (!shot) continue;
    const x = MARGIN + ((rank - first) % columns) * (width + gap);
    const y = MARGIN + Math.floor((rank - first) / columns) * (height + gap);
    const heads = shot.group !== undefined && shotAt(rank - 1)?.value !== shot.value;
    tiles.push({ shot, arm: "main", heads, focused: rank === model.rank, x, y, width, height });
  }
  return { tiles, rails: [] };
}

function mainShots(from, direction) {
  const ranks = Array.from({ length: ARM_LENGTH }, (_, index) => from + direction * index);
  return ranks.map((rank) => shotAt(rank)).filter(Boolean);
}

// Shots shrink as they lead away from the centre in the direction (dx, dy).
function ray(centre, shots, arm, dx, dy) {
  const stage = stageSize();
  const tiles = [];
  let across = centre.width / 2 + 1.5 * GAP;
  let down = centre.height / 2 + 1.5 * GAP;
  for (const [index, shot] of shots.entries()) {
    const scale = (dy === 0 ? 0.56 : 0.5) * 0.86 ** index;
    const [width, height] = [centre.width * scale, centre.height * scale];
    const x = centre.x + dx * (across + width / 2) - width / 2;
    const y = centre.y + dy * (down + height / 2) - height / 2;
    const spare = Math.min(x, y, stage.width - x - width, stage.height - y - height);
    if (spare < -height / 2) break;
    tiles.push({ shot, arm, x, y, width, height });
    across += dy === 0 ? width + GAP : 0.42 * width;
    down += height + GAP;
  }
  return tiles;
}

function star(middle, rays) {
  const stage = stageSize();
  const shot = focus();
  if (!shot) return { tiles: [], rails: [] };
  const height = Math.min(0.27 * stage.height, (0.3 * stage.width) / model.aspect);
  const width = height * model.aspect;
  const centre = { x: stage.width / 2, y: stage.height * middle, width, height };
  const corner = { x: centre.x - width / 2, y: centre.y - height / 2, width, height };
  const tiles = [{ shot, arm: "centre", focused: true, ...corner }];
  const rails = [];
  for (const { shots, arm, dx, dy, label } of rays) {
    const own = ray(centre, shots, arm, dx, dy);
    tiles.push(...own);
    if (own.length > 0) rails.push({ arm, label, from: corner, dx, dy, tiles: own });
  }
  return { tiles, rails };
}

const commonRays = () => [
  { arm: "main", dx: 0, dy: 1, shots: mainShots(model.rank + 1, 1), label: model.thread.name },
  { arm: "before", dx: -1, dy: 0, shots: armShots("before"), label: "Earlier" },
  { arm: "after", dx: 1, dy: 0, shots: armShots("after"), label: "Later" },
];

function cross() {
  const above = mainShots(model.away ? model.rank : model.rank - 1, -1);
  return star(0.46, [...commonRays(), { arm: "main", dx: 0, dy: -1, shots: above }]);
}

function fork() {
  return star(0.38, [
    ...commonRays(),
    { arm: "left", dx: -1, dy: 1, shots: armShots("left"), label: model.tines.left },
    { arm: "right", dx: 1, dy: 1, shots: armShots("right"), label: model.tines.right },
    { arm: "history", dx: 0, dy: -1, shots: armShots("history"), label: "history" },
  ]);
}

export function layout() {
  const { tiles, rails } = { grid, cross, fork }[model.view]();
  return { tiles, rails: rails.map((rail) => ({ ...rail, label: labelOf(rail.label) })) };
}
