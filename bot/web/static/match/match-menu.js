// What a player can do in a match besides moving.

/** @import { Play } from "./play.js" */
/** @import { IconName } from "../icons.js" */
import { h } from "../dom.js";
import { entry } from "../kept.js";
import { go, lineHash } from "../navigation.js";
import { MoveList } from "../pages/move-list.js";
import { linkTo, sharing } from "../pages/parts.js";
import { shareMatch } from "../sharing/open.js";
import { site } from "../store.js";
import { t } from "../texts.js";
import { askFirst, button, copyable, guarded, openSheet, textField, toast } from "../widgets.js";
import { actorOf } from "./seats.js";

/** @param {Play} play */
export function openMenu(play) {
  const { view } = play;
  const may = (/** @type {string} */ what) => view.may.includes(what);
  const others = view.players
    .flatMap(({ members }) => members)
    .filter(({ person, chair }) => person && view.chairs.length && !view.chairs.includes(chair));
  const line = `/analysis${lineHash(`${view.setup}: ${view.moves.join(" ")}`)}`;
  const { pathname, hash } = new URL(
    view.result ? play.past.viewer("analysis") : line,
    location.href,
  );
  /** @type {[boolean, string, IconName, () => unknown][]} */
  const entries = [
    [may("takeback"), t("Take back"), "undo", () => offer(play, "takeback", t("Take back"))],
    [may("draw"), t("Offer draw"), "draw", () => offer(play, "draw", t("Offer draw"))],
    [
      may("restart"),
      t("Restart"),
      "rotate",
      () =>
        askFirst(t("Start this match again?"), view.restartCost, t("Restart"), () =>
          offer(play, "restart", ""),
        ),
    ],
    [
      may("hand_over"),
      t("Hand idle seat to AI"),
      "ai",
      () => offer(play, "hand_over", t("Hand idle seat to AI")),
    ],
    [may("go-on-alone"), t("Go on alone"), "person", () => play.ask({ do: "go-on-alone" })],
    [may("leave-pair"), t("Leave the pair"), "people", () => play.ask({ do: "leave-pair" })],
    [may("abort"), t("Abort"), "cross", () => play.ask({ do: "abort" })],
    [Boolean(play.vote?.choices), t("Vote to resign"), "flag", () => play.vote?.resign()],
    [may("resign"), t("Resign"), "flag", () => resign(play)],
    [view.result !== null || may("hint"), t("Analyse"), "chart", () => go(pathname, { hash })],
    [view.result !== null, t("Share"), "share", () => shareMatch(view)],
    [
      Boolean(view.tournament && !play.match.key),
      t("Tournament"),
      "cup",
      () => go(`/t/${view.tournament}`),
    ],
    [true, t("Turn the board"), "flip", () => play.turnBoard()],
    [view.you.length > 0, t("Link for onlookers"), "link", () => openLink(view.id)],
    [true, t("The game as text"), "text", () => openText(play)],
  ];
  for (const { name, chair } of others) {
    const label = t("Block {player}", { player: `\u2068${name}\u2069` });
    const block = () => play.ask({ do: "block", seat: chair }).then(() => toast(t("Done.")));
    const detail = t(
      "You will not be paired with them, and they cannot challenge you or send you phrases.",
    );
    entries.push([true, label, "block", () => askFirst(label, detail, t("Block"), block)]);
  }
  openSheet(
    () => t("More"),
    ({ close }) => [
      play.hidesMoves && view.moves.length > 0 && moveList(play, close),
      h(
        "div",
        { class: "entries" },
        entries.map(
          ([shown, label, icon, act]) => shown && button(label, () => (close(), act()), { icon }),
        ),
      ),
    ],
  );
}

/**
 * @param {Play} play
 * @param {() => void} close
 */
function moveList({ view, past }, close) {
  const list = new MoveList((ply) => (close(), past.look(ply)));
  list.show(view.moves, view.movers, past.ply ?? view.moves.length);
  return list.element;
}

/** @param {Play} play */
export function openPhrases(play) {
  openSheet(
    () => t("Say"),
    ({ close }) =>
      h(
        "div",
        { class: "phrases" },
        site.phrases.map(([phrase, words]) =>
          button(words, () => (close(), play.ask({ do: "say", phrase }))),
        ),
      ),
  );
}

/**
 * @param {Play} play
 * @param {string} kind
 * @param {string} label
 */
export function offer(play, kind, label) {
  const request = { do: "offer", kind, position: play.view.counter };
  if (!play.view.unrating.includes(kind)) return play.ask(request);
  return askFirst(label, t("That makes the match unrated."), label, () => play.ask(request));
}

/** @param {Play} play */
function resign(play) {
  const { chairs, players } = play.view;
  // On a shared device, it is the player to move who gives up.
  const playing = players
    .flatMap((player) => (player.playing ? player.members : []))
    .filter(({ chair, out }) => !out && chairs.includes(chair));
  const own = playing.find((member) => member === actorOf(play.view)) ?? playing[0];
  const [seat, who] = [own?.chair ?? 1, chairs.length > 1 ? (own?.name ?? "") : ""];
  askFirst(play.view.resigning, who, t("Resign"), () => play.ask({ do: "resign", seat }));
}

/** @param {number} match */
async function openLink(match) {
  const address = await linkTo(match);
  openSheet(
    () => t("Link for onlookers"),
    () => sharing(address),
  );
}

/** @param {Play} play */
async function openText(play) {
  /** @type {{lines: string[]}} */
  const { lines } = await play.match.post("text");
  const { view } = play;
  const form = entry(`typed ${view.id}`, { move: "" });
  const send = async () => {
    await play.playTyped(form.move);
    form.move = "";
  };
  openSheet(
    () => t("The game as text"),
    ({ close }) => [
      play.present.legal.length > 0 &&
        h(
          "form",
          {
            class: "stack",
            onsubmit: guarded(() => send().then(close)),
          },
          textField(t("Type a move"), form.move, (text) => (form.move = text), {
            placeholder: play.present.legal[0],
            autocapitalize: "off",
            spellcheck: "false",
            maxlength: 60,
          }),
          h("button", { class: "button primary" }, t("Play it")),
        ),
      h(
        "div",
        { class: "described" },
        lines.map((line) => h("p", {}, line)),
      ),
      copyable(t("Record"), [`${view.setup}:`, ...view.moves].join(" ")),
      h(
        "p",
        { class: "note" },
        t(
          "On the board, arrow keys move and Enter chooses. H or V takes a fence, R rotates it, and Escape cancels.",
        ),
      ),
    ],
  );
}
