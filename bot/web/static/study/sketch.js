// A position that is being edited. Whether it is sound, the server says when it is done.

/** @import { Point, Position } from "../board/types.js" */
/** @import { Editable } from "./types.js" */
import { edgesOf, placeOf, squareAt } from "../board/notation.js";

export class Sketch {
  /** @type {number[]} The seats whose fences left were entered, and so are never guessed. */
  counted = [];

  /** @param {Editable} editable */
  constructor({ rules, switches, handicap, position, used }) {
    this.rules = rules;
    this.switches = switches;
    this.handicap = handicap ?? 0;
    this.used = used;
    this.turn = position.turn ?? 1;
    this.pawns = position.pawns;
    this.walls = position.walls.map(([wall]) => wall);
    this.stock = position.stock;
    this.start = position;
  }

  /** @param {Sketch} fields As JSON keeps a sketch. */
  static from(fields) {
    return Object.assign(new Sketch({ ...fields, position: fields.start }), fields);
  }

  get seats() {
    return this.pawns.map((_, index) => index + 1);
  }

  get setup() {
    const { game } = this.start;
    const handicap = this.handicap && `handicap ${this.handicap}`;
    return [game, this.rules, this.pawns.length, ...this.switches, handicap]
      .filter(Boolean)
      .join(" ");
  }

  /** As docs/rules.md writes a position. Its walls belong to nobody. */
  get record() {
    const parts = {
      pawns: this.pawns.map((own) => own.join(" ")).join(" / "),
      [this.stock ? "fences" : "walls"]: this.walls.join(" "),
      left: this.stock?.join(" / "),
      used: this.switches.length ? this.used.join(" ") : "",
      turn: `${this.turn}`,
    };
    const said = Object.entries(parts).filter(([, list]) => list);
    return `${this.setup} ${said.flat().join(" ")}:`;
  }

  /**
   * @param {number} seat Whose colour the marks have.
   * @returns {Position}
   */
  position(seat) {
    const { game, size, goals, scores, standings } = this.start;
    /** @type {[string, number][]} */
    const walls = this.walls.map((wall) => [wall, 0]);
    const fixed = { game, size, goals, scores, standings, ply: 0, last: null, legal: ["edit"] };
    return { ...fixed, turn: seat, pawns: this.pawns, walls };
  }

  /** @param {string | null} square */
  seatOn(square) {
    return this.pawns.findIndex((own) => own.includes(square ?? "")) + 1;
  }

  /**
   * @param {string} from
   * @param {string} to A pawn that stands there changes places with this one.
   */
  movePawn(from, to) {
    const swapped = (/** @type {string} */ square) =>
      ({ [from]: to, [to]: from })[square] ?? square;
    this.pawns = this.pawns.map((own) => own.map(swapped));
  }

  /**
   * The wall or fence that lies nearest to a point.
   * @param {Point} at
   * @param {boolean} flat
   */
  wallNear([file, rank], flat) {
    const last = this.start.size - 1;
    const line = (/** @type {number} */ along) =>
      Math.max(0, Math.min(Math.floor(along), last - 1));
    const square = (/** @type {number} */ along) => Math.max(0, Math.min(Math.round(along), last));
    if (this.stock) return squareAt([line(file), line(rank)]) + (flat ? "h" : "v");
    return flat
      ? `${squareAt([square(file), line(rank)])}n`
      : `${squareAt([line(file), square(rank)])}e`;
  }

  /** @param {string} wall Built, unless it or one in its way stands already: then that one goes. */
  toggle(wall) {
    const crosses = (/** @type {string} */ other) =>
      Boolean(this.stock) && placeOf(other).join() === placeOf(wall).join();
    const inTheWay = this.walls.filter(
      (other) => crosses(other) || edgesOf(other).some((edge) => edgesOf(wall).includes(edge)),
    );
    if (inTheWay.length) inTheWay.forEach((other) => this.#remove(other));
    else {
      this.walls = [...this.walls, wall];
      this.#restock(-1);
    }
  }

  /**
   * @param {number} seat
   * @param {number} left
   */
  count(seat, left) {
    this.stock = this.stock?.map((old, index) => (index === seat - 1 ? left : old));
    this.counted = [...new Set([...this.counted, seat])];
  }

  /** @param {number} size In Korridor it comes out of the second hand, or goes back into it. */
  setHandicap(size) {
    const change = this.handicap - size;
    this.handicap = size;
    this.stock = this.stock?.map((left, index) => Math.max(0, left + (index === 1 ? change : 0)));
  }

  clear() {
    this.walls.forEach((wall) => this.#remove(wall));
  }

  /** @param {string} wall */
  #remove(wall) {
    this.walls = this.walls.filter((other) => other !== wall);
    this.#restock(1);
  }

  /**
   * A guess that keeps the box full and the hands level, which the player can then correct.
   * @param {number} change
   */
  #restock(change) {
    const held = (/** @type {number} */ seat) => this.stock?.[seat - 1] ?? 0;
    // The second hand began with fewer, by the handicap.
    const unused = (/** @type {number} */ seat) => held(seat) + (seat === 2 ? this.handicap : 0);
    const guessed = this.seats.filter((seat) => !this.counted.includes(seat));
    const [seat] = guessed
      .filter((seat) => change > 0 || held(seat) > 0)
      .sort((one, other) => change * (unused(one) - unused(other)));
    this.stock = this.stock?.map((left, index) =>
      Math.max(0, left + (index + 1 === seat ? change : 0)),
    );
  }
}
