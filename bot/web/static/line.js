// The socket of one match. It connects again by itself, and then repeats what was not answered.

/** @import { MatchView } from "./pages/types.js" */
import { Refused, requestNumber } from "./server.js";
import { language, t } from "./texts.js";

const PING_MILLISECONDS = 20_000;
/** A sleeping phone's socket looks open long after it has died. */
const SILENCE_MILLISECONDS = 6000;
/** A player's clock runs again as soon as the server can be reached. */
const RETRY_MILLISECONDS = { first: 300, longest: 3000 };

/**
 * @typedef {object} Listener
 * @property {(view: MatchView) => void} onMatch
 * @property {(trouble: string | null) => void} onTrouble
 * @property {(words: string) => void} onShutOut
 */

export class Line {
  /** @type {WebSocket | null} */ #socket = null;
  /** @type {Map<number, {text: string, settle: (refusal?: string) => void}>} */ #waiting =
    new Map();
  #closing = new AbortController();
  #failures = 0;
  #retry = 0;
  #watchdog = 0;
  #pinger = window.setInterval(() => this.#check(), PING_MILLISECONDS);

  /**
   * @param {number} match
   * @param {string | null} key
   * @param {Listener} listener
   */
  constructor(match, key, listener) {
    this.greeting = { match, key };
    this.listener = listener;
    const { signal } = this.#closing;
    const wake = () => document.hidden || this.#check();
    document.addEventListener("visibilitychange", wake, { signal });
    addEventListener("online", wake, { signal });
    addEventListener("pageshow", wake, { signal });
    this.connect();
  }

  /**
   * @param {object} request
   * @returns {Promise<void>} Rejected with the server's reason.
   */
  ask(request) {
    const id = requestNumber();
    const text = JSON.stringify({ id, ...request });
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, {
        text,
        settle: (refusal) => (refusal ? reject(new Refused(refusal)) : resolve()),
      });
      if (this.#socket) this.#send(text);
      else this.connect();
    });
  }

  /** Also after signing in, since a socket is who it was when it opened. */
  connect() {
    this.#hangUp();
    if (this.#closing.signal.aborted) return;
    const socket = (this.#socket = new WebSocket(
      `${location.origin.replace("http", "ws")}/socket`,
    ));
    socket.onopen = () => {
      this.#send(JSON.stringify({ ...this.greeting, language }));
      for (const { text } of this.#waiting.values()) this.#send(text);
    };
    socket.onmessage = (event) => this.#hear(JSON.parse(event.data));
    socket.onclose = () => this.#lost();
    this.#expectWord();
  }

  close() {
    this.#closing.abort();
    clearInterval(this.#pinger);
    this.#hangUp();
  }

  /** @param {{match?: MatchView, id?: number, refused?: string, closed?: string, status?: number}} message */
  #hear({ match, id = 0, refused, closed, status = 0 }) {
    clearTimeout(this.#watchdog);
    this.#watchdog = 0;
    if (match) {
      this.#failures = 0;
      this.listener.onTrouble(null);
      this.listener.onMatch(match);
    } else if (closed && status < 429) {
      this.close();
      this.listener.onShutOut(closed);
    } else if (closed) {
      this.#lost(closed);
    }
    this.#waiting.get(id)?.settle(refused);
    this.#waiting.delete(id);
    if (this.#waiting.size && this.#socket) this.#expectWord();
  }

  /** @param {string} text */
  #send(text) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(text);
    this.#expectWord();
  }

  #check() {
    if (this.#socket) this.#send(JSON.stringify({ id: 0, do: "ping" }));
    else this.connect();
  }

  #expectWord() {
    this.#watchdog ||= window.setTimeout(() => this.#lost(), SILENCE_MILLISECONDS);
  }

  #lost(words = t("Reconnecting…")) {
    this.#hangUp();
    this.listener.onTrouble(words);
    const { first, longest } = RETRY_MILLISECONDS;
    // Spread out, so that the pages of a restarted server do not all return at once.
    const pause = Math.min(first * 2 ** this.#failures++, longest) * (0.5 + Math.random() / 2);
    this.#retry = window.setTimeout(() => this.connect(), pause);
  }

  #hangUp() {
    clearTimeout(this.#retry);
    clearTimeout(this.#watchdog);
    this.#watchdog = 0;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }
}
