// The threads, and what the head of the main one is about.
import { arrange } from "./commands.js";
import { $, button, debounced, el, fill, redraw, section } from "./dom.js";
import { call } from "./link.js";
import { isBusy, model, rankedThread, run } from "./model.js";
import { showThread } from "./navigate.js";
import { addToSearch, term } from "./search.js";

const filterLabels = new Map();

export function filterBy(by, value, label) {
  filterLabels.set(`${by} ${value}`, label);
  run(() => arrange({ type: "filter", by, value }));
}

export const filterLabel = ({ by, value }) =>
  `${by}: ${filterLabels.get(`${by} ${value}`) ?? value}`;

function threadButton({ name, label }) {
  const [head, detail] = label.split(": ");
  const { relevant } = model.state;
  const element = button(".row", label, () => run(() => showThread(name)), el("span", {}, head));
  element.append(el("small", {}, name === "marked" && relevant > 0 ? relevant : detail));
  element.ariaCurrent = name === model.thread.name;
  element.dataset.thread = name;
  return element;
}

const groupRow = (by) => (group) => {
  const keep = () => filterBy(by, group.value, group.label);
  const parts = [el("span", {}, group.label), el("small", {}, group.size)];
  return button(".row", `Keep only ${group.label}`, keep, ...parts);
};

function chips(items, title, choose) {
  const chip = (name) => button(".chip", title, () => choose(name), name);
  return items.length > 0 && el("div.chips", {}, items.map(chip));
}

function drawFacets({ concepts = [], words = [], clusters = [], videos = [] }) {
  const addWord = (word) => run(() => addToSearch(term("said", word)));
  const keep = (by) => (name) => filterBy(by, name, name);
  const names = concepts.map(({ name }) => name);
  const said = words.map(({ name }) => name);
  fill(
    $("#facets"),
    section("Concepts here", chips(names, "Keep only shots with this concept", keep("concept"))),
    section("Said here", chips(said, "Add to the query", addWord)),
    section("Tags", chips(model.state.tags, "Keep only shots with this tag", keep("tag"))),
    section("Clusters", clusters.slice(0, 5).map(groupRow("cluster"))),
    section("Videos", videos.slice(0, 5).map(groupRow("video"))),
  );
}

let described;

const loadFacets = debounced(200, async () => {
  if (isBusy()) return loadFacets();
  drawFacets(await call("facets", { thread: rankedThread() }).catch(() => ({})));
});

export function drawSidebar() {
  const { threads, query, filter, tags, relevant } = model.state;
  redraw($("#threads"), [threads, model.thread.name, relevant], () => threads.map(threadButton));
  const key = JSON.stringify([
    query,
    filter,
    tags,
    rankedThread() === "feedback" && model.main.total,
  ]);
  if (key !== described) loadFacets();
  described = key;
}
