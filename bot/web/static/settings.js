// What this browser remembers. Nothing here reaches the server.

/** @import { Looks } from "./board/types.js" */
import { recall, remember } from "./kept.js";

const DEFAULTS = {
  theme: "auto",
  language: "",
  sound: false,
  projected: true,
  coordinates: true,
  confirmFences: true,
  premoves: true,
  /** "slow" confirms in games with an hour or more for each move. */
  confirmMoves: "slow",
  game: "wallgo",
  level: "",
};

/** @type {typeof DEFAULTS} */
export const settings = { ...DEFAULTS, ...recall("settings") };

const prefersLight = matchMedia("(prefers-color-scheme: light)");
prefersLight.addEventListener("change", applyTheme);
applyTheme();

/** @param {Partial<typeof DEFAULTS>} changes */
export function change(changes) {
  remember("settings", Object.assign(settings, changes));
  applyTheme();
}

/**
 * @param {boolean} [slow] Whether the game has an hour or more for each move.
 * @returns {Looks}
 */
export function chosenLooks(slow = false) {
  const { projected, coordinates, confirmFences, confirmMoves } = settings;
  const confirms = confirmMoves === "always" || (confirmMoves === "slow" && slow);
  return { projected, coordinates, confirmFences, confirmMoves: confirms };
}

function applyTheme() {
  const light = settings.theme === "auto" ? prefersLight.matches : settings.theme === "light";
  document.documentElement.dataset.theme = light ? "light" : "dark";
  const colour = getComputedStyle(document.documentElement).getPropertyValue("--page");
  document.querySelector("meta[name=theme-color]")?.setAttribute("content", colour);
}
