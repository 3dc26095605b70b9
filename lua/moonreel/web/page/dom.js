// Elements are only ever built here, from nodes and plain text, so that no text becomes markup.
export const $ = (selector, within = document) => within.querySelector(selector);

const present = (children) => children.flat().filter((child) => child || child === 0);

// el("button.chip", {title}, "text", child): a tag with classes, its properties and its children.
export function el(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

export const fill = (element, ...children) => element.replaceChildren(...present(children));

export const button = (classes, title, onclick, ...children) =>
  el(`button${classes}`, { type: "button", title, onclick }, ...children);

export const section = (title, ...children) =>
  present(children).length > 0 && el("section", {}, el("h2", {}, title), ...children);

const shown = new WeakMap();

// Rebuilding an element takes the keyboard's focus from it, so it is done only when needed.
export function redraw(element, data, children) {
  const key = JSON.stringify(data);
  if (shown.get(element) === key) return;
  shown.set(element, key);
  fill(element, children());
}

export function setOptions(select, pairs, value) {
  redraw(select, pairs, () => pairs.map(([name, label]) => new Option(label, name)));
  if (value !== undefined) select.value = value;
}

export function place(element, { x, y, width, height }) {
  const { style } = element;
  style.left = `${x}px`;
  style.top = `${y}px`;
  style.width = `${width}px`;
  style.height = `${height}px`;
}

export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export function clock(seconds) {
  const whole = Math.floor(seconds);
  const two = (number) => String(number).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`;
  return `${head}:${two(whole % 60)}`;
}

// Calls `work` once `milliseconds` pass without another call.
export function debounced(milliseconds, work) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds);
  };
}

const hideMessage = debounced(7000, () => say(""));

export function say(text, kind = "note") {
  Object.assign($("#message"), { textContent: text, className: kind, hidden: !text });
  if (text) hideMessage();
}

export const complain = (error) => say(error.message ?? error, "problem");
