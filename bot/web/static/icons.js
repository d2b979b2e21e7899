import { svg } from "./dom.js";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  first: "M18 5l-7 7 7 7M6 5v14",
  last: "M6 5l7 7-7 7M18 5v14",
  home: "M4 11l8-7 8 7v9h-5.5v-6h-5v6H4z",
  menu: "M4 7h16M4 12h16M4 17h16",
  settings: "M4 7h9m5 0h2M4 17h2m5 0h9M18 7a2.5 2.5 0 1 0 0 .01M11 17a2.5 2.5 0 1 0 0 .01",
  cross: "M6 6l12 12M18 6L6 18",
  tick: "M5 13l4.5 4.5L19 7",
  rotate: "M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 3.5v5h-5",
  undo: "M9 5L4 10l5 5M4 10h10.5a5 5 0 0 1 0 10H11",
  hint: "M9.5 21h5M9 17.5c0-3.5-3.5-4-3.5-8a6.5 6.5 0 0 1 13 0c0 4-3.5 4.5-3.5 8z",
  flag: "M5 21V4m0 1c5-3 8 3 14 0v9c-6 3-9-3-14 0",
  draw: "M5 9h14M5 15h14",
  flip: "M8 20V4M4 8l4-4 4 4M16 4v16m-4-4l4 4 4-4",
  say: "M4 5h16v11h-8l-5 4v-4H4z",
  link: "M10 14a4 4 0 0 0 6 0l3-3a4.2 4.2 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4.2 4.2 0 0 0 6 6l1-1",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  hammer: "M13 11l-9 9M9 6l3-3 9 9-3 3z",
  shrink: "M20 20l-4.5-4.5M8 10.5h5M17 10.5a6.5 6.5 0 1 0 0 .01",
  ai: "M5 8h14v11H5zM12 8V4M9.5 13v1M14.5 13v1M2 12v3M22 12v3",
  people:
    "M2.5 20c0-7 13-7 13 0M12.5 7.5a3.5 3.5 0 1 0 0 .01M16 4.5a3.3 3.3 0 0 1 0 6.5M18 15c2 .5 3.5 2 3.5 5",
  person: "M4.5 20.5c0-8 15-8 15 0M16 7.5a4 4 0 1 0 0 .01",
  cup: "M7 4h10v5a5 5 0 0 1-10 0zM7 6H3.5c0 3 1 4.5 4 5M17 6h3.5c0 3-1 4.5-4 5M12 14v6M8 20h8",
  search: "M20 20l-4.5-4.5M17 10.5a6.5 6.5 0 1 0 0 .01",
  text: "M5 6h14M5 10h14M5 14h14M5 18h8",
  block: "M21 12a9 9 0 1 0 0 .01M5.7 5.7l12.6 12.6",
  edit: "M4 20l1-4.5L16 4.5l3.5 3.5L8.5 19zM14 6.5l3.5 3.5",
  book: "M12 6c-2-2-5-2-9-1.5v14c4-.5 7-.5 9 1.5 2-2 5-2 9-1.5v-14C17 4 14 4 12 6v14",
  chart: "M4 20V11M10 20V4M16 20v-6M21 20H3",
  mountain: "M2.5 20L10 6l4.5 8.4L17 11l4.5 9zM7.5 10.7l2.5 2 2.3-2.3",
  save: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 20h14",
  share: "M12 15V3.5M8 7l4-4 4 4M8 11H5v9h14v-9h-3",
  plus: "M12 5v14M5 12h14",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: PATHS[name] }),
  );
}

/**
 * One of the pictures' figures, by itself.
 * @param {string} name
 * @param {number} [reach] From its middle to the edge of the picture, in hundredths of a square.
 */
export function figure(name, reach = 40) {
  const viewBox = `${-reach} ${-reach} ${2 * reach} ${2 * reach}`;
  return svg(
    "svg",
    { class: "figure", viewBox, "aria-hidden": true },
    svg("use", { href: `#${name}` }),
  );
}
