// Draws the layout. A shot keeps its element from one layout to the next, so that it glides there.
import { $, clock, debounced, el, fill, place } from "./dom.js";
import { layout } from "./layouts.js";
import { announce, model } from "./model.js";
import { frame, MOMENTS, thumbnail } from "./pictures.js";

const [TINY_PIXELS, BLURRED_PIXELS, FRAME_MILLISECONDS] = [80, 215, 420];
const RAIL_KEYS = { before: "←", after: "→", main: "↓", history: "↑", left: ",", right: "." };

let elements = new Map();
let aspectIsKnown = false;

export const tiles = () => [...elements.values()].map((element) => element.tile);

// Tiles take the shape of the collection's first landscape picture.
function learnAspect({ target }) {
  const aspect = target.naturalWidth / target.naturalHeight;
  if (aspectIsKnown || aspect < 1 || aspect > 2) return;
  aspectIsKnown = true;
  model.aspect = aspect;
  document.documentElement.style.setProperty("--aspect", aspect);
  announce("resize");
}

function create({ id, kind }) {
  const image = el("img", {
    alt: "",
    draggable: false,
    onload: aspectIsKnown ? null : learnAspect,
  });
  const element = el("div.tile", { role: "option", ariaLabel: id }, image);
  element.dataset.id = id;
  thumbnail(id).then((url) => {
    if (url) image.src = element.still = url;
    else element.prepend(el("span.blank", {}, kind === "audio" ? "♪" : id));
  });
  return element;
}

// Tiny tiles come by the hundred, and get no caption.
function caption(element, { shot, arm, width }) {
  if (width < TINY_PIXELS) return;
  if (!element.rank) {
    element.rank = el("b");
    const time = el("time", {}, shot.kind === "image" ? "" : clock(shot.start));
    element.append(el("span.caption", {}, element.rank, el("span", {}, shot.file), time));
  }
  const isRanked = arm === "main" || (arm === "centre" && !model.away);
  const label = isRanked ? String(shot.rank) : "";
  if (element.rank.textContent !== label) element.rank.textContent = label;
}

function update(element, tile) {
  const { shot, arm, focused, heads, width } = tile;
  const selected = model.selection.has(shot.id);
  const flags = {
    focused,
    selected,
    tagged: shot.tags,
    seen: shot.seen,
    tiny: width < TINY_PIXELS,
  };
  const classes = ["tile", arm, shot.mark ?? [], Object.keys(flags).filter((name) => flags[name])];
  const className = classes.flat().join(" ");
  if (element.className !== className) {
    Object.assign(element, { className, ariaSelected: selected, id: focused ? "focus" : "" });
  }
  caption(element, tile);
  element.group?.remove();
  element.group = heads ? el("span.group", {}, `${shot.group} · ${shot.group_size}`) : null;
  if (heads) element.append(element.group);
  place(element, tile);
  element.tile = tile;
}

const fetchAhead = debounced(300, () => {
  const ahead = model.main.shots.filter(({ rank }) => rank > model.rank);
  for (const { id } of ahead) thumbnail(id);
});

// Stored thumbnails are small, so a large tile that stays on screen gets a decoded frame.
const sharpen = debounced(120, () => {
  for (const element of elements.values()) {
    const { shot, width } = element.tile;
    if (element.sharp || shot.kind === "audio" || width < BLURRED_PIXELS) continue;
    element.sharp = true;
    frame({ shot: shot.id }, () => element.isConnected).then((url) => {
      if (url) $("img", element).src = element.still = url;
    });
  }
});

function railLabel({ arm, label, tiles: [near], dx, dy }) {
  const element = el(`span.label.${arm}`, {}, el("kbd", {}, RAIL_KEYS[arm]), label.split(":")[0]);
  const beside = { x: dx < 0 ? near.x - 10 : near.x + near.width + 10, y: near.y + 2 };
  const above = { x: dx < 0 ? near.x + near.width : near.x, y: near.y - 27 };
  const isFlanked = arm === "main" && model.view === "fork";
  const { x, y } = dy === 0 ? above : beside;
  Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
  element.classList.toggle("flipped", dx < 0);
  return !isFlanked && element;
}

const middle = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

function railLines({ arm, from, tiles: along }) {
  return along.map((tile, index) => {
    const [[x, y], [toX, toY]] = [middle(along[index - 1] ?? from), middle(tile)];
    const element = el(`span.rail.${arm}`);
    place(element, { x, y: y - 1, width: Math.hypot(toX - x, toY - y), height: 2 });
    element.style.rotate = `${Math.atan2(toY - y, toX - x)}rad`;
    return element;
  });
}

export function drawStage() {
  const { tiles: laidOut, rails } = layout();
  const previous = elements;
  elements = new Map();
  for (const tile of laidOut) {
    // One shot may lie on several threads.
    const key = elements.has(tile.shot.id) ? `${tile.shot.id}\n${tile.arm}` : tile.shot.id;
    const element = previous.get(key) ?? create(tile.shot);
    previous.delete(key);
    elements.set(key, element);
    update(element, tile);
    if (!element.isConnected) $("#tiles").append(element);
  }
  for (const element of previous.values()) element.remove();
  fill($("#rails"), rails.flatMap(railLines), rails.filter(({ label }) => label).map(railLabel));
  $("#stage").setAttribute("aria-activedescendant", "focus");
  sharpen();
  fetchAhead();
}

let previewed = null;

// Cycles through several frames of a tile's shot, until another tile or none is given.
export function preview(element) {
  if (element === previewed?.element) return;
  previewed?.stop();
  previewed = null;
  if (element?.tile.shot.kind !== "video") return;
  const [image, urls] = [$("img", element), []];
  const needed = () => previewed?.element === element;
  const dots = el("span.moments", {}, ...MOMENTS.map(() => el("i")));
  let index = -1;
  const advance = () => {
    index = (index + 1) % MOMENTS.length;
    if (!urls[index]) return;
    image.src = urls[index];
    for (const [at, dot] of [...dots.children].entries()) dot.className = at === index ? "now" : "";
    element.append(dots);
  };
  const load = async () => {
    for (const [at, moment] of MOMENTS.entries()) {
      const query = { shot: element.tile.shot.id, at: moment, size: 320 };
      urls[at] = await frame(query, needed, { urgent: true });
    }
  };
  const timers = [setTimeout(load, 120), setInterval(advance, FRAME_MILLISECONDS)];
  const stop = () => {
    for (const timer of timers) clearTimeout(timer);
    dots.remove();
    if (element.still) image.src = element.still;
  };
  previewed = { element, stop };
}
