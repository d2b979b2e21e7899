/** @import { Looks, Position } from "./types.js" */
import { svg } from "../dom.js";
import { Geometry } from "./geometry.js";
import { ground } from "./ground.js";
import { Pieces, followPawns } from "./pieces.js";

/**
 * A position as a still picture.
 * @param {Position} position
 * @param {Looks} [looks]
 */
export function thumbnail(position, looks = { projected: true }) {
  const geometry = new Geometry(position, looks.turns ?? 0);
  const pawns = followPawns([], position).map((pawn, id) => ({ ...pawn, id }));
  return svg(
    "svg",
    { class: "drawing still", viewBox: geometry.viewBox, "aria-hidden": true },
    svg("g", {}, ground(position, geometry, looks)),
    new Pieces(position, geometry, looks, {}).layers(pawns),
  );
}
