// Plays a shot's video from the shot's start. A file that the browser cannot play is converted, a
// part at a time, and seeking asks for a new part.
import { $, clamp, clock } from "./dom.js";
import { address, request } from "./link.js";

const SKIP_SECONDS = 5;
const dialog = $("#player");
const [video, picture, problem] = [$("video", dialog), $("img", dialog), $(".problem", dialog)];
const slider = $("input", dialog);

let now = null; // {shot, direct, duration, part, offset}

const time = () => now.offset + video.currentTime;

function fail(text) {
  Object.assign(problem, { textContent: text, hidden: false });
  video.hidden = picture.hidden = true;
}

function seek(seconds) {
  const from = clamp(seconds, 0, now.duration > 0 ? now.duration - 0.1 : seconds);
  if (now.direct && video.getAttribute("src")) video.currentTime = from;
  else if (now.direct) video.src = `${address("file", { shot: now.shot.id })}#t=${from}`;
  else video.src = address("converted", { shot: now.shot.id, from });
  now.offset = now.direct ? 0 : from;
  // The browser may forbid it, or a later seek may overtake it; the button shows which.
  video.play().catch(() => {});
}

// Rounding must not land on the last frame of the shot before.
const restart = () => seek(now.shot.start + (now.direct ? 0.002 : 0));

export async function play(shot) {
  if (!shot) return;
  const isImage = shot.kind === "image";
  $(".name", dialog).textContent = `${shot.file} · ${shot.id}`;
  dialog.className = shot.kind;
  [video.hidden, picture.hidden, problem.hidden] = [isImage, !isImage, true];
  dialog.showModal();
  dialog.focus();
  if (isImage) {
    picture.src = address("frame", { shot: shot.id, size: 1920 });
    return;
  }
  try {
    const about = await (await request(address("playback", { shot: shot.id }))).json();
    if (!dialog.open) return;
    now = { shot, offset: 0, ...about, duration: Math.max(about.duration ?? 0, shot.stop) };
    slider.max = now.duration;
    const percent = (seconds) => `${(100 * seconds) / now.duration}%`;
    const extent = { left: percent(shot.start), width: percent(shot.stop - shot.start) };
    Object.assign($(".extent", dialog).style, extent);
    restart();
  } catch (error) {
    fail(error.message);
  }
}

function showTime() {
  if (!now) return;
  if (!slider.matches(":active")) slider.value = time();
  $(".clock", dialog).textContent = `${clock(time())} / ${clock(now.duration)}`;
  $("button", dialog).textContent = video.paused ? "Play" : "Pause";
}

function convertInstead() {
  if (!now) return;
  if (!now.direct) return fail(`${now.shot.file} cannot be played.`);
  now.direct = false;
  restart();
}

const pause = () => (video.paused ? video.play() : video.pause());

export const PLAYER_KEYS = [
  [" ", "Pause", pause],
  ["ArrowLeft", "Five seconds back", () => seek(time() - SKIP_SECONDS)],
  ["ArrowRight", "Five seconds on", () => seek(time() + SKIP_SECONDS)],
  ["r", "The shot's start", restart],
  ["m", "Mute", () => Object.assign(video, { muted: !video.muted })],
];

export function watchPlayer() {
  for (const name of ["timeupdate", "play", "pause"]) video.addEventListener(name, showTime);
  video.addEventListener("error", convertInstead);
  video.addEventListener("ended", () => {
    const next = now && now.offset + now.part;
    if (now && !now.direct && next < now.duration - 0.1) seek(next);
  });
  picture.addEventListener("error", () => fail("The image cannot be read."));
  slider.addEventListener("change", () => now && seek(slider.valueAsNumber));
  for (const element of [video, $("button", dialog)]) element.addEventListener("click", pause);
  dialog.addEventListener("keydown", (event) => {
    const work = now && PLAYER_KEYS.find(([key]) => key === event.key)?.[2];
    if (event.ctrlKey || event.metaKey || (!work && event.key !== "Enter")) return;
    event.preventDefault();
    if (work) work();
    else dialog.close();
  });
  dialog.addEventListener("close", () => {
    if (dialog.open) return;
    now = null;
    video.removeAttribute("src");
    video.load();
  });
}
