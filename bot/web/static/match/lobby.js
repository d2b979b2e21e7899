// A match that has not begun: its seats, its invitation link and its options. Or a seek.

/** @import { Game, LobbyView, Player } from "../pages/types.js" */
/** @import { MatchScreen } from "./match.js" */
import { h, render } from "../dom.js";
import { figure, icon } from "../icons.js";
import { entry } from "../kept.js";
import { go, link } from "../navigation.js";
import { linkTo, nameField, optionFields, sharing, typedName } from "../pages/parts.js";
import { discordButton } from "../pages/settings-sheet.js";
import { beSomeone } from "../session.js";
import { settings } from "../settings.js";
import { sound } from "../sound.js";
import { site } from "../store.js";
import { setTitle } from "../tab.js";
import { t } from "../texts.js";
import {
  button,
  complain,
  guarded,
  iconButton,
  menu,
  openSheet,
  textField,
  toggle,
} from "../widgets.js";
import { invitation } from "./invitation.js";

export class Lobby {
  element = h("main", { class: "lobby stack live" });
  /** @type {string | null} Null until it has been asked for. */ #address = null;

  /**
   * @param {MatchScreen} match
   * @param {LobbyView} view
   */
  constructor(match, view) {
    this.match = match;
    this.view = view;
  }

  leave() {}

  /** @param {LobbyView} view */
  receive(view) {
    const before = this.view;
    this.view = view;
    if (view.players.length > before.players.length || view.lobby.seek !== before.lobby.seek) {
      sound("notice");
    }
  }

  redraw() {
    const { lobby, result, title } = this.view;
    const isCalled = lobby.startable || lobby.seek === "confirm";
    setTitle(isCalled ? `${t("Start")} · ${title}` : title);
    const home = link("/", { class: "button primary" }, t("Home"));
    if (result) render(this.element, h("p", { class: "card" }, result.ending), home);
    else render(this.element, lobby.seek ? this.#seek() : this.#seats());
  }

  #seek() {
    const { seek } = this.view.lobby;
    const words = {
      waiting: t("Looking for an opponent…"),
      confirm: t("An opponent is waiting for you."),
      met: t("Found someone. Waiting for them to confirm…"),
    };
    return [
      h(
        "div",
        { class: "card seeking" },
        h(
          "div",
          {},
          [1, 2, 3, 4].map((seat) => figure(`pawn-${seat}`)),
        ),
        h("p", { role: "status" }, words[seek ?? "waiting"]),
      ),
      seek === "confirm" &&
        button(t("I am here"), () => this.#ask({ do: "confirm" }), { kind: "primary large" }),
      this.view.you.length > 0 && button(t("Cancel"), () => this.#leaveSeat(1)),
    ];
  }

  #seats() {
    const { lobby, players, you, game } = this.view;
    const free = lobby.capacity - players.length;
    const own = you[0] ?? 0;
    const isInvited = players[own - 1]?.invited;
    const mayJoin = isInvited || (!own && free > 0 && lobby.open && (site.me || site.guests));
    const { rules, switches, clock, first, side, handicap } = lobby;
    const options = { rules, switches, clock, first, side, handicap };
    const waits = own > 0 && !isInvited && !lobby.startable;
    const isUneven = lobby.teams.some((_, index) => this.#count(index + 1) > 2);
    const isAsked = isInvited || (!own && free > 0);
    const sending = own > 0 && free > 0 && lobby.open && this.#invitation();
    const barred = lobby.open
      ? t("To play here, press Touch board under one of the bot's boards in Discord.")
      : t("This match belongs to a Discord server, so its seats are taken there.");
    const join = h("button", { class: "button primary" }, isInvited ? t("Accept") : t("Join"));
    const way = (/** @type {HTMLElement} */ tutorial) =>
      h(
        "form",
        { class: "stack", onsubmit: guarded(() => this.#join()) },
        mayJoin
          ? nameField()
          : (lobby.open && discordButton()) || h("p", { class: "note" }, barred),
        h("div", { class: "row" }, tutorial, mayJoin && join),
      );
    return [
      isAsked && lobby.invitation && invitation(this.match, game, lobby.invitation, way),
      // Two sides fill a phone's screen.
      lobby.teams.length > 0 && sending,
      lobby.teams.length > 0
        ? lobby.teams.map((name, index) => this.#team(name, index + 1, Boolean(mayJoin)))
        : h("div", { class: "card" }, this.#places(0, free)),
      isUneven &&
        h("p", { class: "note" }, t("Each side needs two players. Someone has to change sides.")),
      free === 0 &&
        !isUneven &&
        h(
          "p",
          { class: "note", role: "status" },
          own ? t("Every seat is taken.") : t("Every seat is taken. Stay to watch the match."),
        ),
      lobby.note && h("p", { class: "note" }, lobby.note),
      lobby.startable &&
        button(t("Start"), () => this.#ask({ do: "start" }), { kind: "primary large" }),
      !lobby.teams.length && sending,
      lobby.host && free > 0 && !lobby.teams.length && this.#additions(0),
      lobby.host &&
        h(
          "div",
          { class: "card stack", "data-key": "options" },
          optionFields(
            /** @type {Game} */ (site.games.find(({ name }) => name === game)),
            lobby.teams.length || lobby.capacity,
            options,
            (changes) => this.#ask({ do: "configure", ...changes }),
            lobby.fixed,
          ),
          !side && this.#alliance(),
        ),
      waits && !lobby.host && h("p", { class: "note" }, t("Waiting for the host to start.")),
      own > 0 &&
        button(isInvited ? t("Decline") : t("Leave"), () => this.#leaveSeat(own), {
          kind: "quiet",
        }),
    ];
  }

  /** @param {number} team */
  #count(team) {
    return this.view.players.filter((player) => player.team === team).length;
  }

  /**
   * @param {string} name
   * @param {number} team
   * @param {boolean} mayJoin
   */
  #team(name, team, mayJoin) {
    const { lobby, players, you } = this.view;
    const own = players[(you[0] ?? 0) - 1];
    const free = Math.max(0, 2 - this.#count(team));
    const mayCome = own ? own.team !== team && !own.invited : mayJoin;
    const come = () => (own ? this.#ask({ do: "join-team", team }) : this.#join(team));
    return h(
      "section",
      { class: "card stack team", "data-key": name, "aria-label": name },
      h(
        "div",
        { class: "heading" },
        h("h2", {}, name),
        mayCome && button(t("Join {side}", { side: name }), come),
      ),
      this.#places(team, free),
      lobby.host && free > 0 && players.length < lobby.capacity && this.#additions(team),
    );
  }

  /**
   * @param {number} team 0 where there are none.
   * @param {number} free
   */
  #places(team, free) {
    return h(
      "ul",
      { class: "places", "aria-live": "polite" },
      this.view.players.map((it, index) => it.team === team && this.#place(it, index + 1)),
      Array.from({ length: free }, () =>
        h("li", { class: "free" }, h("span", { class: "avatar" }), t("Free seat")),
      ),
    );
  }

  /** @param {number} team */
  #additions(team) {
    return h(
      "div",
      { class: "row", "data-key": "add" },
      button(t("Add an AI"), () => this.#addAi(team), { icon: "ai" }),
      this.view.lobby.open &&
        button(t("On this device"), () => this.#addFriend(team), { icon: "people" }),
    );
  }

  /**
   * @param {Player} player
   * @param {number} seat
   */
  #place(player, seat) {
    const { lobby, players, you } = this.view;
    const isLastAi = lobby.host && seat === players.map(({ ai }) => ai).lastIndexOf(true) + 1;
    const isFriend = you.indexOf(seat) > 0;
    const remove = () => this.#ask(isFriend ? { do: "leave", seat } : { do: "remove-ai" });
    const notes = [seat === you[0] && t("you"), player.invited && t("invited"), ...player.notes];
    return h(
      "li",
      {},
      h("span", { class: "avatar" }, icon(player.ai ? "ai" : "person")),
      h("bdi", {}, player.name),
      h("small", {}, notes.filter(Boolean).join(", ")),
      isFriend &&
        player.team > 0 &&
        iconButton(t("Change sides"), "flip", () =>
          this.#ask({ do: "join-team", team: 3 - player.team, seat }),
        ),
      (isLastAi || isFriend) && iconButton(t("Remove"), "cross", remove),
    );
  }

  #invitation() {
    if (this.#address === null) {
      this.#address = "";
      linkTo(this.view.id).then((address) => {
        this.#address = address;
        this.redraw();
      }, complain);
    }
    return h(
      "div",
      { class: "card stack", "data-key": "invitation" },
      h("h2", {}, t("Send this link to a friend")),
      this.#address && sharing(this.#address),
    );
  }

  /** Any two or more of the AI seats can play for one of them to win. */
  #alliance() {
    const seats = this.view.players.flatMap((player, index) => (player.ai ? [index + 1] : []));
    if (seats.length < 2) return null;
    const allied = seats.filter((seat) => this.view.players[seat - 1]?.allied);
    const ally = (/** @type {number[]} */ chosen) => this.#ask({ do: "ally", seats: chosen });
    if (seats.length === 2)
      return toggle(t("The AIs are allies"), allied.length > 0, (on) => ally(on ? seats : []));
    const groups = [seats, ...seats.map((odd) => seats.filter((seat) => seat !== odd)).reverse()];
    /** @type {[string, string][]} */
    const named = groups.map((group) => [
      group.join(),
      t("Seats {seats}", { seats: group.join(", ") }),
    ]);
    return menu(t("The AIs are allies"), [["", t("Off")], ...named], allied.join(), (chosen) =>
      ally(chosen ? chosen.split(",").map(Number) : []),
    );
  }

  /** @param {number} team */
  #addAi(team) {
    let level = settings.level || (site.levels[0]?.[0] ?? "");
    openSheet(
      () => t("Add an AI"),
      ({ close }) => [
        menu(
          t("AI level"),
          [...site.levels, ...this.view.lobby.engines],
          level,
          (chosen) => (level = chosen),
        ),
        button(t("Add"), () => this.#ask({ do: "add-ai", level, team }).then(close), {
          kind: "primary large",
        }),
      ],
    );
  }

  /** @param {number} team */
  #addFriend(team) {
    const form = entry("friend", { name: "" });
    const add = async () => {
      await this.#ask({ do: "add-friend", name: form.name, team });
      form.name = "";
    };
    openSheet(
      () => t("On this device"),
      ({ close }) =>
        h(
          "form",
          {
            class: "stack",
            onsubmit: guarded(() => add().then(close)),
          },
          textField(t("Name"), form.name, (typed) => (form.name = typed), { maxlength: 32 }),
          h("button", { class: "button primary large" }, t("Add")),
        ),
    );
  }

  async #join(team = 0) {
    await beSomeone(typedName());
    await this.#ask(team ? { do: "join-team", team } : { do: "join" });
  }

  /** @param {number} seat */
  async #leaveSeat(seat) {
    await this.#ask({ do: "leave", seat });
    if (this.element.isConnected) go("/");
  }

  /** @param {object} request */
  async #ask(request) {
    try {
      await this.match.ask(request);
    } finally {
      // A refused choice springs back.
      if (this.element.isConnected) this.redraw();
    }
  }
}
