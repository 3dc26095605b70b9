// The shot in focus: its frames, why it ranks where it does, its concepts and its words.
import { $, button, clock, count, debounced, el, fill, section } from "./dom.js";
import { call } from "./link.js";
import { focus, isBusy, model, rankedThread, run, whenTinesLoaded } from "./model.js";
import { frame, MOMENTS, thumbnail } from "./pictures.js";
import { play } from "./player.js";
import { filterBy } from "./sidebar.js";

const [head, details] = [el("div"), el("div")];
const [LISTED_CONCEPTS, LISTED_SOURCES] = [5, 6];

function bar(name, fraction, figure, title = name) {
  const length = el("i", { className: fraction < 0 ? "negative" : "" });
  length.style.width = `${100 * Math.min(Math.abs(fraction), 1)}%`;
  const parts = [el("span", {}, name), el("span.meter", {}, length), el("small", {}, figure)];
  return el("div.bar", { title }, parts);
}

function sourceBars(parts) {
  const largest = Math.max(...parts.map(({ value }) => Math.abs(value)), Number.MIN_VALUE);
  const leading = parts.toSorted((a, b) => Math.abs(b.value) - Math.abs(a.value));
  return leading.slice(0, LISTED_SOURCES).map(({ name, value, rank }) => {
    const title = rank ? `${name}: rank ${rank} by itself` : name;
    return bar(name, value / largest, (value ?? 0).toFixed(2), title);
  });
}

function groupButtons(shot, { cluster, duplicates, programme }) {
  const keep = (by, value, label) => {
    const parts = [el("span", {}, label), el("small", {}, by)];
    return button(".row", "Keep only these", () => filterBy(by, value, label), ...parts);
  };
  return [
    shot.kind === "video" && keep("video", shot.id, shot.file),
    programme && keep("programme", programme, programme),
    cluster && keep("cluster", cluster.value, cluster.label),
    duplicates && keep("duplicates", duplicates.value, count(duplicates.size, "shot")),
  ];
}

function drawDetails(shot, about) {
  const { score, explanation = [], concepts = [], transcript } = about;
  const likely = concepts.slice(0, LISTED_CONCEPTS);
  fill(
    details,
    section(`Why it scores ${score?.toFixed(2)}`, sourceBars(explanation)),
    section(
      "Concepts",
      likely.map(({ name, score: chance }) => bar(name, chance, chance.toFixed(2))),
    ),
    section("Said", transcript && el("p.said", {}, transcript)),
    section("Belongs to", groupButtons(shot, about)),
  );
}

async function loadPictures(shot, [large, ...strip]) {
  const needed = () => large.isConnected;
  const show = (image, url) => url && image.setAttribute("src", url);
  show(large, await thumbnail(shot.id));
  await new Promise((resolve) => setTimeout(resolve, 150));
  if (shot.kind !== "audio") show(large, await frame({ shot: shot.id }, needed));
  for (const [index, image] of strip.entries()) {
    show(image, await frame({ shot: shot.id, at: MOMENTS[index], size: 320 }, needed));
  }
}

function drawHead(shot) {
  const large = el("img", { alt: "" });
  const strip = shot.kind === "video" ? MOMENTS.map(() => el("img", { alt: "" })) : [];
  const when = shot.kind !== "image" && `${clock(shot.start)} – ${clock(shot.stop)}`;
  fill(
    head,
    button(".picture", "Play (Enter)", () => run(() => play(shot)), large),
    el("div.strip", {}, strip),
    el("div.name", {}, el("b", {}, shot.id), el("span.flags")),
    el("div.name", {}, el("span", { title: shot.file }, shot.file), el("time", {}, when)),
  );
  loadPictures(shot, [large, ...strip]);
}

const subject = () =>
  JSON.stringify([focus()?.id, focus()?.score, rankedThread(), model.state.query]);

// This takes passes over the whole collection, so it waits until the user pauses.
const loadDetails = debounced(180, async () => {
  await whenTinesLoaded();
  const [shot, asked] = [focus(), subject()];
  if (!shot) return;
  if (isBusy()) return loadDetails();
  const about = await call("about", { shot: shot.id, thread: rankedThread() }).catch(() => ({}));
  if (subject() !== asked) return;
  drawDetails(shot, about);
  details.className = "";
});

let [shownId, shownSubject] = [null, null];

export function drawInspector() {
  const shot = focus();
  if (shot?.id !== shownId) {
    shownId = shot?.id;
    fill($("#inspector"), shot && [head, details]);
    if (shot) drawHead(shot);
  }
  if (!shot) return;
  const tags = (shot.tags ?? []).map((tag) => el("span.chip", {}, tag));
  fill($(".flags", head), tags, shot.mark && el(`span.chip.${shot.mark}`, {}, shot.mark));
  if (subject() === shownSubject) return;
  shownSubject = subject();
  details.className = "stale";
  loadDetails();
}
