// Building elements, and bringing those on the page in line with new ones.
// Text only ever becomes text nodes, so no name can turn into markup.

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | Listener>} Attributes */
/** @typedef {(event: any) => unknown} Listener */

/** @type {WeakMap<Node, Record<string, Listener>>} */
const listeners = new WeakMap();

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes] One named `data-key` says which element this is among siblings.
 * @param {Child[]} children
 */
export function h(tag, attributes, ...children) {
  return dress(document.createElement(tag), attributes ?? {}, children);
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return dress(element, attributes ?? {}, children);
}

/**
 * Give `parent` these children, keeping every element that it has already. So a tap that is under
 * way, the focus and a running animation all outlast a redraw.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, ...children) {
  const wanted = nodes(children);
  const spare = grouped(parent.childNodes);
  const kept = wanted.map((node) => {
    const old = spare.get(identity(node))?.shift();
    return old ? update(old, node) : node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  kept.forEach((node, index) => {
    const there = parent.childNodes[index] ?? null;
    if (there !== node) parent.insertBefore(node, there);
  });
}

/** @param {(string | false | null | undefined)[]} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

export function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function dress(element, attributes, children) {
  /** @type {Record<string, Listener>} */
  const own = {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") own[name] = value;
    else if (name.startsWith("aria-") && typeof value === "boolean") set(element, name, `${value}`);
    else if (value || value === 0 || value === "")
      set(element, name, value === true ? "" : `${value}`);
  }
  listeners.set(element, own);
  element.append(...nodes(children));
  return Object.assign(element, own);
}

/**
 * The content security policy forbids the style attribute, but not its property.
 * @param {HTMLElement | SVGElement} element
 * @param {string} name
 * @param {string} value
 */
function set(element, name, value) {
  if (name === "style") element.style.cssText = value;
  else element.setAttribute(name, value);
}

/** @param {Child[]} children */
function nodes(children) {
  return children
    .flat(2)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : document.createTextNode(`${child}`)));
}

/** @param {Node} node */
function identity(node) {
  return `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;
}

/** @param {Iterable<ChildNode>} children */
function grouped(children) {
  /** @type {Map<string, ChildNode[]>} */
  const groups = new Map();
  for (const node of children) {
    const key = identity(node);
    if (!groups.get(key)?.push(node)) groups.set(key, [node]);
  }
  return groups;
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (!(old instanceof HTMLElement || old instanceof SVGElement) || !(fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    // Whether a disclosure is open is up to the reader.
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) set(old, name, value);
  }
  const own = listeners.get(fresh) ?? {};
  for (const name in listeners.get(old)) Object.assign(old, { [name]: null });
  listeners.set(Object.assign(old, own), own);
  if (old instanceof HTMLInputElement) old.checked = fresh.hasAttribute("checked");
  if (old instanceof HTMLInputElement && old.type === "range") old.value = old.defaultValue;
  if (old instanceof HTMLOptionElement) old.selected = fresh.hasAttribute("selected");
  if (old.firstChild || fresh.firstChild) render(old, [...fresh.childNodes]);
  return old;
}
