// The search box: its text, completions, examples and strategy.
import { $, button, el, fill, redraw, say, setOptions } from "./dom.js";
import { address, call } from "./link.js";
import { model, run } from "./model.js";
import { showFromTop } from "./navigate.js";
import { thumbnail } from "./pictures.js";

const [box, list, strategy] = [$("#text"), $("#suggestions"), $("#strategy")];
const MOST_CHIPS = 6;

// Examples that were taken out of the box since the last search.
const dropped = new Set();

function asked() {
  const { text = "", like = [], files = [] } = model.state.query ?? {};
  const kept = (example) => !dropped.has(example);
  return { text, like: like.filter(kept), files: files.filter(kept) };
}

let offered = [];
let chosen = -1;

function offer(suggestions, index = -1) {
  [offered, chosen] = [suggestions, index];
  const option = ({ text, kind }, at) => {
    const properties = { role: "option", id: `suggestion${at}`, ariaSelected: at === chosen };
    const element = el("div", properties, text, el(`span.kind.${kind}`, {}, kind));
    element.onpointerdown = (event) => {
      event.preventDefault();
      accept(at);
    };
    return element;
  };
  fill(list, offered.map(option));
  list.hidden = offered.length === 0;
  box.ariaExpanded = !list.hidden;
  box.setAttribute("aria-activedescendant", chosen < 0 ? "" : `suggestion${chosen}`);
}

function accept(index) {
  box.value = `${box.value.replace(/\S*$/, "")}${offered[index].text} `;
  offer([]);
}

let suggesting = false;

async function suggest() {
  if (suggesting) return;
  const text = box.value;
  suggesting = true;
  const suggestions = /\S$/.test(text) ? await call("suggest", { text }).catch(() => []) : [];
  suggesting = false;
  if (document.activeElement !== box) return;
  if (box.value === text) offer(suggestions);
  else suggest();
}

function dropLastExample() {
  const { like, files } = asked();
  dropped.add([...like, ...files].at(-1));
  drawSearch();
}

function onKey(event) {
  if (event.key === "Backspace" && box.value === "" && !event.repeat) dropLastExample();
  if (list.hidden) return;
  const turn = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (turn)
    offer(offered, (Math.max(chosen, turn < 0 ? 0 : -1) + turn + offered.length) % offered.length);
  else if (event.key === "Tab" && !event.shiftKey) accept(Math.max(chosen, 0));
  else if (event.key === "Escape") offer([]);
  else if (event.key === "Enter" && chosen >= 0) return accept(chosen);
  else return;
  event.preventDefault();
}

// Searches by what the box holds, with these changes.
export async function search(changes) {
  const { like, files } = asked();
  const query = { text: box.value.trim(), like, files, strategy: strategy.value, ...changes };
  const { note, total } = await showFromTop("query", { type: "search", ...query }).catch(
    (error) => {
      if (!changes) box.focus();
      throw error;
    },
  );
  dropped.clear();
  drawSearch();
  $("#title").title = note ?? "";
  say(total === 0 && note ? note : "");
}

export function searchLike(shots, keep) {
  if (!shots) return;
  return search(
    keep ? { like: [...asked().like, ...shots] } : { text: "", like: shots, files: [] },
  );
}

// A name as one term of a query.
export const term = (field, name) => (/^[\p{L}\d_]+$/u.test(name) ? name : `${field}:"${name}"`);

export const searchFor = (text) => search({ text, like: [], files: [] });
export const addToSearch = (text) => search({ text: `${box.value.trim()} ${text}`.trim() });

async function searchImages(images) {
  const files = [];
  for (const image of images) files.push(await call("example", image));
  const isNew = box.value.trim() === asked().text;
  await search(isNew ? { text: "", like: [], files } : { like: [], files });
}

function exampleChip(field, value) {
  const image = el("img", { alt: "", onerror: () => image.removeAttribute("src") });
  if (field === "like") thumbnail(value).then((url) => url && image.setAttribute("src", url));
  else image.src = address("example", { name: value.split("/").at(-1) });
  const drop = async () => {
    dropped.add(value);
    const { like, files } = asked();
    if (box.value.trim() || like.length + files.length > 0) return search({});
    drawSearch();
    box.focus();
  };
  return button(".example", `Leave out ${value}`, () => run(drop), image);
}

let shownQuery;

export function drawSearch() {
  const { query, strategies } = model.state;
  setOptions(
    strategy,
    strategies.map((name) => [name, name]),
  );
  if (JSON.stringify(query) !== shownQuery) {
    shownQuery = JSON.stringify(query);
    dropped.clear();
    box.value = query?.text ?? "";
    strategy.value = strategies.includes(query?.strategy) ? query.strategy : "default";
  }
  const { like, files } = asked();
  redraw($("#examples"), [like, files], () => [
    ...like.slice(0, MOST_CHIPS).map((id) => exampleChip("like", id)),
    like.length > MOST_CHIPS && `+${like.length - MOST_CHIPS}`,
    ...files.map((path) => exampleChip("files", path)),
  ]);
}

function takeImages(event, given) {
  if (given.length === 0) return;
  event.preventDefault();
  const images = [...given];
  $("#stage").focus();
  run(() => searchImages(images));
}

export function watchSearch() {
  $("#search").addEventListener("submit", (event) => {
    event.preventDefault();
    $("#stage").focus();
    run(() => search());
  });
  box.addEventListener("input", suggest);
  box.addEventListener("keydown", onKey);
  box.addEventListener("blur", () => offer([]));
  strategy.addEventListener("change", () => model.state.query && run(() => search({})));
  $("#upload").addEventListener("change", (event) => {
    takeImages(event, event.target.files);
    event.target.value = "";
  });
  addEventListener("paste", (event) => takeImages(event, event.clipboardData.files));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => takeImages(event, event.dataTransfer.files));
}
