// Buttons, fields and cards that every panel uses.

/** @import { Side } from "../engine/types.js" */
/** @import { Content, View } from "./dom.js" */

import { h } from "./dom.js";

/** Paths on a grid of 24 by 24. */
const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-8 7 8 7",
  forward: "M9 5l8 7-8 7",
  last: "M18 5v14M6 5l8 7-8 7",
  open: "M4 19V6h6l2 2h7v3M4 19l3-8h15l-3 8z",
  share: "M12 15V4M8 8l4-4 4 4M5 12v8h14v-8",
  theme: "M20 14a8 8 0 1 1-10-10 7 7 0 0 0 10 10z",
  close: "M6 6l12 12M18 6L6 18",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  bin: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  exclude: "M12 4a8 8 0 1 0 .01 0zM6.5 6.5l11 11",
  erase: "M9 19l-5-5 10-10 6 6-9 9zh10M8 10l6 6",
  triangle: "M12 5l8 14H4z",
  square: "M5 5h14v14H5z",
  circle: "M12 5a7 7 0 1 0 .01 0z",
  cross: "M6 6l12 12M18 6L6 18",
  letter: "M6 20l6-16 6 16M8 15h8",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @type {(name: Icon) => View} */
export const icon = (name) =>
  h("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: ICONS[name] }));

/**
 * A button that is `off` can still hold the focus, which a disabled one would drop.
 * @type {(label: Content, click: () => unknown, props?: Record<string, unknown>) => View}
 */
export function button(label, click, { off, ...props } = {}) {
  const action = off ? { "aria-disabled": "true" } : { onclick: () => void click() };
  return h("button", { type: "button", ...action, ...props }, label);
}

/** @type {(name: Icon, label: string, click: () => unknown, props?: Record<string, unknown>) => View} */
export const iconButton = (name, label, click, props = {}) =>
  button(icon(name), click, { class: "plain", "aria-label": label, title: label, ...props });

/** @type {(event: Event) => string} */
const textOf = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/** @type {(label: string, control: View) => View} */
export const field = (label, control) => h("label", { class: "field", key: label }, h("span", {}, label), control);

/**
 * A text field, of which each keystroke is a change.
 * @type {(label: string, value: string | undefined, change: (text: string) => unknown, props?: Record<string, unknown>) => View}
 */
export function textField(label, value, change, props = {}) {
  const oninput = (/** @type {Event} */ event) => void change(textOf(event));
  // The value is set when it differs, which it does not while it is typed, so that the caret stays.
  const drawn = (/** @type {HTMLInputElement} */ element) => {
    if (element.value !== (value ?? "")) element.value = value ?? "";
  };
  return field(label, h(props.rows ? "textarea" : "input", { oninput, drawn, ...props }));
}

/** @type {(label: string, value: string, options: string[][], change: (value: string) => unknown) => View} */
export function select(label, value, options, change) {
  const props = {
    onchange: (/** @type {Event} */ event) => void change(textOf(event)),
    drawn: (/** @type {HTMLSelectElement} */ element) => {
      if (element.value !== value) element.value = value;
    },
  };
  const choices = options.map(([option, words]) => h("option", { value: option, key: option }, words));
  return field(label, h("select", props, choices));
}

/** @type {(label: string, checked: boolean, change: (checked: boolean) => unknown) => View} */
export function toggle(label, checked, change) {
  const input = h("input", { type: "checkbox", checked, onchange: () => void change(!checked) });
  return h("label", { class: "toggle" }, input, label);
}

/** @type {(title: string, ...content: Content[]) => View} */
export const card = (title, ...content) =>
  h("section", { class: "card", key: title, "aria-label": title }, h("h2", {}, title), ...content);

/** @type {(...content: Content[]) => View} */
export const row = (...content) => h("div", { class: "row" }, ...content);

/**
 * Buttons of equal width, which keep their places whatever they say.
 * @type {(...content: Content[]) => View}
 */
export const slots = (...content) => h("div", { class: "slots" }, ...content);

/**
 * Buttons that may be pressed in quick succession.
 * @type {(...buttons: Content[]) => View}
 */
export const stepper = (...buttons) => h("div", { class: "stepper", "data-repeats": true }, ...buttons);

/** @type {(...content: Content[]) => View} */
export const aside = (...content) => h("p", { class: "aside" }, ...content);

/** @type {(side: Side) => View} */
export const disc = (side) => h("span", { class: `disc ${side}`, "aria-hidden": "true" });
