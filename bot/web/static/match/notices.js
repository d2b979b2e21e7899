// What a match has to tell its player, or to ask them. They have a place of their own, in which no
// other button ever stands. A phone has room for one, so the most pressing comes first.

/** @import { Play } from "./play.js" */
/** @import { Child } from "../dom.js" */
/** @import { IconName } from "../icons.js" */
import { classes, h } from "../dom.js";
import { icon } from "../icons.js";
import { go } from "../navigation.js";
import { inOurLanguage, t } from "../texts.js";
import { button, guarded } from "../widgets.js";
import { nextGame } from "../your-games.js";

/** @param {Play} play */
export function notices(play) {
  const { answers, notes } = play.view;
  const plain = (/** @type {string} */ words) => words !== "" && notice(words, words);
  return [
    rollCall(play),
    ...offers(play),
    rejoin(play),
    plain(play.premove.news),
    advice(play),
    play.vote?.notice(),
    stopped(play),
    next(play),
    ...[...answers].reverse().map(plain),
    ...notes.map(plain),
  ];
}

/** @param {Play} play */
export function hereButton(play) {
  return button(t("I am here"), () => play.ask({ do: "here" }), { kind: "primary" });
}

/**
 * @param {string} key A notice with a new key takes no tap for a moment.
 * @param {Child} words
 * @param {Child[]} buttons
 */
export function notice(key, words, ...buttons) {
  const asks = buttons.some(Boolean);
  return h(
    "div",
    { class: classes("notice", asks && "asks"), "data-key": key },
    h("p", { role: asks && "alert" }, words),
    ...buttons,
  );
}

/**
 * A button that on a phone shows only its icon.
 * @param {string} label
 * @param {IconName} name
 * @param {() => unknown} act
 */
function reply(label, name, act) {
  const kind = classes("button reply", name === "tick" && "primary");
  const attributes = { class: kind, "data-key": label, title: label, "aria-label": label };
  return h("button", { ...attributes, onclick: guarded(act) }, icon(name), h("span", {}, label));
}

/**
 * Once the match is over, the scorecard asks instead.
 * @param {Play} play
 */
function rollCall(play) {
  const { may, position, result } = play.view;
  const words = t("If an opponent does not come, you score only by being here.");
  const isAsked = may.includes("here") && !result && !position.legal.length;
  return isAsked && notice("here", words, hereButton(play));
}

/** @param {Play} play */
function rejoin(play) {
  const back = button(t("Rejoin"), () => play.ask({ do: "rejoin" }), { kind: "primary" });
  return (
    play.view.may.includes("rejoin") && notice("rejoin", t("Your partner plays on alone."), back)
  );
}

/** @param {Play} play */
function stopped(play) {
  const { may, stopped } = play.view;
  return (
    stopped !== "" &&
    notice(
      stopped,
      stopped,
      may.includes("go-on-alone") &&
        button(t("Go on alone"), () => play.ask({ do: "go-on-alone" })),
      may.includes("close") && button(t("No result"), () => play.ask({ do: "close" })),
      may.includes("claim") &&
        button(t("Claim the win"), () => play.ask({ do: "claim" }), { kind: "primary" }),
    )
  );
}

/** @param {Play} play */
function offers(play) {
  const open = [...play.view.offers].sort((one, other) => +other.asksYou - +one.asksYou);
  return open.map(({ serial, words, asksYou, yours }) => {
    const answer = (/** @type {boolean} */ agrees) => () =>
      play.ask({ do: "answer", serial, agrees });
    return notice(
      `offer ${serial} ${asksYou}`,
      words,
      asksYou && reply(t("Decline"), "cross", answer(false)),
      asksYou && reply(t("Accept"), "tick", answer(true)),
      yours && !asksYou && reply(t("Withdraw"), "cross", answer(false)),
    );
  });
}

/** @param {Play} play */
function advice(play) {
  const { hint } = play;
  if (play.sent || play.past.ply !== null) return null;
  if (!hint) return play.isAskingCoach && notice("hint", t("The coach is thinking…"));
  const step = (hint.step + 1) % hint.frames.length;
  const label = !hint.step ? t("Show why") : step ? t("Next") : t("From the start");
  return notice(
    "hint",
    [
      `${t("Try {move}.", { move: hint.move })} ${inOurLanguage(hint.words)} `,
      h("button", { class: "more", onclick: () => play.showHint(step) }, label),
    ],
    reply(t("Close"), "cross", () => play.showHint(null)),
    reply(t("Play it"), "tick", () => play.move(hint.move)),
  );
}

/** @param {Play} play */
function next({ view }) {
  const game = !view.position.legal.length && nextGame(view.id);
  const goOn = () => game && go(`/m/${game.id}`);
  return (
    game &&
    notice(
      "next",
      t("Another game waits for you."),
      button(t("Next game"), goOn, { kind: "primary" }),
    )
  );
}
