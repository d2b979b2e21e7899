// Sounds made from a few notes each, so that there are no files to load.

import { settings } from "./settings.js";

/** Each note's pitch in hertz, start and length in seconds. */
const SOUNDS = {
  pawn: [[520, 0, 0.07]],
  wall: [
    [330, 0, 0.06],
    [196, 0.05, 0.12],
  ],
  notice: [
    [660, 0, 0.12],
    [880, 0.1, 0.2],
  ],
  refused: [[160, 0, 0.18]],
  hurry: [
    [988, 0, 0.08],
    [988, 0.16, 0.08],
  ],
  won: [
    [523, 0, 0.2],
    [659, 0.12, 0.2],
    [784, 0.24, 0.2],
    [1047, 0.36, 0.5],
  ],
  ended: [
    [440, 0, 0.25],
    [349, 0.18, 0.45],
  ],
};

/** @type {AudioContext | undefined} */
let context;

// Browsers start audio only from a tap or a key.
for (const type of ["pointerup", "keydown"]) {
  addEventListener(type, () => {
    if (settings.sound) void (context ??= new AudioContext()).resume();
  });
}

/** @param {keyof typeof SOUNDS} name */
export function sound(name) {
  if (!settings.sound || context?.state !== "running") return;
  for (const [pitch = 0, start = 0, length = 0] of SOUNDS[name]) {
    const at = context.currentTime + start;
    const note = new OscillatorNode(context, { type: "triangle", frequency: pitch });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setValueAtTime(0, at).linearRampToValueAtTime(0.3, at + 0.004);
    volume.gain.exponentialRampToValueAtTime(0.001, at + length);
    note.connect(volume).connect(context.destination);
    note.start(at);
    note.stop(at + length);
  }
}
