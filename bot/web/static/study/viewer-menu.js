// What can be done with a game in the viewer besides moving in it.

/** @import { Viewer } from "./viewer.js" */
/** @import { IconName } from "../icons.js" */
import { h } from "../dom.js";
import { entry, keep, kept } from "../kept.js";
import { go, lineHash, reopen } from "../navigation.js";
import { sharing } from "../pages/parts.js";
import { post, requestNumber } from "../server.js";
import { beSomeone } from "../session.js";
import { share } from "../sharing/open.js";
import { site } from "../store.js";
import { t } from "../texts.js";
import { button, guarded, menu, openSheet } from "../widgets.js";

/** @param {Viewer} study */
export function openEditor(study) {
  const { record } = study.here;
  // Only Back leads to a sketch that was finished.
  if (kept(`sketch ${record}`)?.isFinished) keep(`sketch ${record}`, null);
  go("/editor", { hash: lineHash(record) });
}

/** @param {Viewer} study */
export function shareGame({ game: { code, yours, match, you }, end: { record } }) {
  if (code) return share({ record, code, isOwn: yours, onWithdrawn: reopen });
  return share({ record, match: Number(match), isOnlooker: !you?.length });
}

/** @param {Viewer} study */
export function openMenu(study) {
  const { here, game } = study;
  const isOwnMove = game.isLoose || here !== study.inTheGame;
  const hash = game.key ? `#key=${game.key}` : "";
  const promote = () => (here.promote(), study.look(here));
  const cut = () => (here.cut(), study.look(here.parent ?? here));
  /** @type {[unknown, string, IconName, () => unknown][]} */
  const entries = [
    [game.match, t("Back to the game"), "undo", () => go(`/m/${game.match}`, { hash })],
    [here.position.turn, t("Play the AI from here"), "ai", () => openPlayOn(study)],
    [game.match, t("Share"), "share", () => shareGame(study)],
    [true, t("Share this position"), "share", () => share({ record: here.record })],
    [true, t("Share this analysis"), "link", () => openSharing(study)],
    [true, t("Paste a record or a position"), "text", () => openPasting(study)],
    [true, t("Turn the board"), "flip", () => study.turnBoard()],
    [game.isLoose && !here.isOnMainLine, t("Make this the main line"), "tick", promote],
    [isOwnMove && here.parent, t("Delete this move and what follows"), "cross", cut],
  ];
  const shown = entries.filter(([isShown]) => isShown);
  openSheet(
    () => t("More"),
    ({ close }) =>
      h(
        "div",
        { class: "entries" },
        shown.map(([, label, icon, act]) => button(label, () => (close(), act()), { icon })),
      ),
  );
}

/** @param {Viewer} study */
function openPlayOn({ here }) {
  const { game } = here.position;
  let ai = site.games.find(({ name }) => name === game)?.evenLevel ?? "easy";
  const [setup = ""] = here.record.split(/ pawns |:/);
  const start = async () => {
    await beSomeone("");
    const { match } = await post("matches", { id: requestNumber(), game, record: here.record, ai });
    go(`/m/${match}`);
  };
  openSheet(
    () => t("Play the AI from here"),
    () => [
      menu(
        t("AI level"),
        [...site.levels, ...(site.engines[setup] ?? [])],
        ai,
        (level) => (ai = level),
      ),
      h(
        "p",
        { class: "note" },
        t("You take the side that is to move. The game counts as practice."),
      ),
      button(t("Start"), start, { kind: "primary large" }),
    ],
  );
}

/** @param {Viewer} study */
function openSharing(study) {
  const address = `${site.address ?? location.origin}${study.looseAddress}`;
  openSheet(
    () => t("Share this analysis"),
    () => [
      h("p", { class: "note" }, t("This link holds every variation, and has no picture.")),
      ...sharing(address),
    ],
  );
}

/** @param {Viewer} study */
function openPasting(study) {
  const [showing] = study.root.record.split(":");
  const form = entry("pasted", { record: "" });
  const field = h(
    "textarea",
    {
      rows: 4,
      spellcheck: "false",
      autocapitalize: "off",
      placeholder: "korridor 2: e2 e8 e3h",
      oninput: (/** @type {{target: HTMLTextAreaElement}} */ event) =>
        (form.record = event.target.value),
    },
    form.record,
  );
  const open = async () => {
    // Read first, so that a refusal leaves the text there to be mended.
    const { setup, moves } = await post("analysis/line", { record: form.record, showing });
    form.record = "";
    go("/analysis", { hash: lineHash(`${setup}: ${moves.join(" ")}`) });
  };
  openSheet(
    () => t("Paste a record or a position"),
    () =>
      h(
        "form",
        { class: "stack", onsubmit: guarded(open) },
        h("label", { class: "record" }, h("span", {}, t("Record")), field),
        h("button", { class: "button primary large" }, t("Analyse")),
      ),
  );
}
