// Views describe elements as plain objects, and this brings the document in line with them. Text is never parsed.

/** @typedef {{tag: string, props: Record<string, any>, children: View[], key?: string, dom?: any}} View */
/** @typedef {View | string | number | false | null | undefined} Child */
/** @typedef {Child | (Child | Child[])[]} Content */

const SVG = "http://www.w3.org/2000/svg";
const TEXT = "#text";

/**
 * An element. A prop that begins with `on` is a handler, and `drawn` is given the element after each drawing.
 * `value` and `checked` are set only when they change, so that a drawing does not undo what is being typed.
 * @type {(tag: string, props?: Record<string, unknown>, ...content: Content[]) => View}
 */
export function h(tag, props = {}, ...content) {
  return { tag, props, children: content.flatMap((part, place) => keyed(part, String(place))) };
}

/**
 * An element is known by its `key`, or else by its place, which counts the children that are left out.
 * @type {(content: Content, place: string) => View[]}
 */
function keyed(content, place) {
  if (Array.isArray(content)) return content.flatMap((part, index) => keyed(part, `${place}.${index}`));
  if (content === false || content === null || content === undefined || content === "") return [];
  const view = typeof content === "object" ? content : { tag: TEXT, props: { text: content }, children: [] };
  view.key = `${view.tag} ${view.props.key ?? place}`;
  return [view];
}

/** @type {(parent: Element, olds: View[], views: View[], drawn: (() => void)[]) => void} */
function patchChildren(parent, olds, views, drawn) {
  const earlier = new Map(olds.map((old) => [old.key, old]));
  const kept = new Set(views.map((view) => view.key));
  for (const old of olds) if (!kept.has(old.key)) old.dom.remove();
  let next = parent.firstChild;
  for (const view of views) {
    const old = earlier.get(view.key);
    view.dom = old?.dom ?? create(parent, view.tag);
    patch(old, view, drawn);
    if (view.dom === next) next = view.dom.nextSibling;
    else parent.insertBefore(view.dom, next);
  }
}

/** @type {(parent: Element, tag: string) => Node} */
function create(parent, tag) {
  if (tag === TEXT) return document.createTextNode("");
  const isSvg = tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

/** @type {(old: View | undefined, view: View, drawn: (() => void)[]) => void} */
function patch(old, { tag, props, children, dom }, drawn) {
  if (tag !== TEXT) patchChildren(dom, old?.children ?? [], children, drawn);
  for (const name of Object.keys({ ...old?.props, ...props })) {
    const value = props[name];
    if (name === "drawn") drawn.push(() => value?.(dom));
    else if (name === "key" || value === old?.props[name]) continue;
    else if (tag === TEXT) dom.data = value;
    else if (name === "style") dom.style.cssText = value ?? "";
    else if (name.startsWith("on") || name === "value" || name === "checked") dom[name] = value ?? null;
    else if (value === undefined || value === null || value === false) dom.removeAttribute(name);
    else dom.setAttribute(name, value === true ? "" : value);
  }
}

/**
 * When the control that had the focus has gone, the first one nearby takes it.
 * @type {(nearest: Element | null | undefined) => void}
 */
function refocus(nearest) {
  if (!nearest) return;
  const controls = "button:not([aria-disabled], [tabindex='-1']), [role=gridcell][tabindex='0']";
  const heir = nearest.matches("button, input, select, textarea, [tabindex]")
    ? nearest
    : nearest.querySelector(controls);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  else refocus(nearest.parentElement);
}

/** @type {(root: Element) => (content: Content) => void} */
export function mount(root) {
  /** @type {View[]} */
  let shown = [];
  return (content) => {
    /** @type {(() => void)[]} */
    const drawn = [];
    const olds = shown;
    const ancestry = [];
    for (let at = document.activeElement; at && root.contains(at); at = at.parentElement) ancestry.push(at);
    shown = keyed(content, "");
    patchChildren(root, olds, shown, drawn);
    if (document.activeElement === document.body) refocus(ancestry.find((element) => element.isConnected));
    for (const hook of drawn) hook();
  };
}
