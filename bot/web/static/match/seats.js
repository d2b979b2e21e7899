// Each player's card: their piece, name, standing and clock.

/** @import { Position } from "../board/types.js" */
/** @import { PlayView } from "../pages/types.js" */
import { classes, h } from "../dom.js";
import { figure, icon } from "../icons.js";
import { t } from "../texts.js";

export const HURRY_SECONDS = 10;

/**
 * @param {PlayView} view
 * @param {Position} position The one on the board, which may be an earlier one.
 * @param {number} seat
 * @param {number | null} seconds
 */
export function seatCard(view, position, seat, seconds) {
  const player = view.players[seat - 1];
  if (!player) return null;
  const toMove = position.turn === seat;
  const { members } = player;
  const said = view.said.find((phrase) => phrase.seat === seat);
  const stock = position.stock?.[seat - 1];
  const breaker = position.breakers?.[seat - 1];
  const standing = [...player.notes, position.standings[seat - 1]].join(" · ");
  return h(
    "div",
    {
      class: classes(
        `seat seat-${seat}`,
        toMove && "to-move",
        player.out && "out",
        seconds !== null && "timed",
      ),
      "data-key": seat,
    },
    figure(`pawn-${seat}`),
    h(
      "div",
      { class: "who" },
      h(
        "strong",
        {},
        members.map((member) => [
          h(
            "bdi",
            {
              class: classes(
                members.length > 1 && "partner",
                member.up && !view.result && "up",
                member.out && "left",
              ),
            },
            member.name,
          ),
          member.present &&
            !view.chairs.includes(member.chair) &&
            h("span", { class: "present", role: "img", "aria-label": t("connected") }),
        ]),
        h("span", { class: "unseen" }, ` (${player.colour})`),
        toMove &&
          view.position.turn === seat &&
          (!player.playing || actorOf(view)?.ai) &&
          h("span", { class: "thinking" }, h("i"), h("i"), h("i")),
      ),
      h("small", {}, standing),
    ),
    h(
      "div",
      { class: "count", "aria-hidden": true },
      stock !== undefined &&
        h(
          "span",
          { class: "rack" },
          Array.from({ length: stock }, () => h("i")),
        ),
      stock ?? position.scores[seat - 1],
    ),
    breaker !== undefined &&
      h(
        "span",
        {
          class: classes("breaker", !breaker && "spent"),
          "aria-hidden": true,
          title: breaker ? t("breaker available") : t("breaker used"),
        },
        icon("hammer"),
      ),
    player.out &&
      h("span", { class: "gone", "aria-hidden": true, title: player.notes[0] }, icon("flag")),
    seconds !== null &&
      h(
        "div",
        {
          class: classes(
            "clock",
            view.ticking === seat && "ticking",
            seconds >= 3600 && "long",
            seconds < HURRY_SECONDS && "hurry",
          ),
          role: "timer",
        },
        timeLeft(seconds),
      ),
    said &&
      h("p", { class: "said", role: "status", "data-key": `${said.at} ${said.words}` }, said.words),
  );
}

/** @param {PlayView} view Whoever is to move, which of a pair is one partner. */
export function actorOf({ players, position }) {
  return players[(position.turn ?? 0) - 1]?.members.find(({ up }) => up);
}

/** @param {number} seconds */
function timeLeft(seconds) {
  if (seconds < HURRY_SECONDS) return `0:0${(Math.floor(seconds * 10) / 10).toFixed(1)}`;
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (/** @type {number} */ number) => `${number}`.padStart(2, "0");
  return [hours ? `${hours}:${two(minutes)}` : `${minutes}`, h("span", {}, `:${two(whole % 60)}`)];
}
