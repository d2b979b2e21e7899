// Starts the page, and shows the screen that its address names.

/** @import { Screen } from "./navigation.js" */
import { h } from "./dom.js";
import { openHome } from "./home/home.js";
import { beAnApp } from "./install.js";
import { keep, kept, setAddress } from "./kept.js";
import { line } from "./line.js";
import { MatchScreen } from "./match/match.js";
import { sendUnanswered } from "./match/outbox.js";
import { secretInAddress } from "./navigation.js";
import { deadEnd, topBar } from "./pages/parts.js";
import { closedInbox } from "./pages/settings-sheet.js";
import { Refused, Unreachable } from "./server.js";
import { signIn } from "./session.js";
import { site, state, watch } from "./store.js";
import { t } from "./texts.js";
import { showTrouble } from "./trouble.js";
import { toast } from "./widgets.js";
import { followYourGames } from "./your-games.js";

/**
 * Each is listed in `PAGES` of bot/web/server.py too. What `import()` names is left out of the
 * first load.
 * @type {[RegExp, (...parts: string[]) => Screen | Promise<Screen>][]}
 */
const SCREENS = [
  [/^\/m\/(\d+)$/, (id) => new MatchScreen(Number(id), secretInAddress("key"), spentLink)],
  [/^\/m\/(\d+)\/review$/, (id) => later(import("./study/viewer.js"), "match", id)],
  [/^\/devices$/, () => later(import("./account/devices.js"))],
  [/^\/analysis$/, () => later(import("./study/viewer.js"), "lines")],
  [/^\/editor$/, () => later(import("./study/editor.js"))],
  [/^\/puzzle\/(\w+)$/, (game) => later(import("./study/puzzle.js"), game)],
  [/^\/drills(\/all)?$/, (all) => later(import("./improving/list.js"), all)],
  [/^\/drills\/(\d+)\/(\d+)$/, (...key) => later(import("./improving/drill.js"), ...key)],
  [/^\/rush\/(\w+)$/, (game) => later(import("./study/rush.js"), game)],
  [/^\/learn\/(\w+)$/, (game) => later(import("./study/tutorial.js"), game)],
  [/^\/path\/(\w+)$/, (game) => later(import("./path/path.js"), game)],
  [/^\/s\/(\w+)$/, (code) => later(import("./study/viewer.js"), "share", code)],
  [/^\/games$/, () => later(import("./club/games.js"))],
  [/^\/profile$/, () => later(import("./club/profile.js"))],
  [/^\/t\/(\d+)$/, (id) => later(import("./tournament/tournament.js"), id, spentLink)],
  [/^/, openHome],
];
/** How long a screen that was left stays in sight while the next one loads. */
const LINGER_MILLISECONDS = 400;

const root = /** @type {HTMLElement} */ (document.getElementById("screen"));
/** @type {Screen | undefined} */
let screen;
let visit = new AbortController();
/** Why the link in the address did not sign this browser in. */
let spentLink = "";

async function show() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const isFirst = !screen;
  screen?.leave?.();
  visit.abort();
  const { signal } = (visit = new AbortController());
  setAddress(location.href); // An earlier step of the history carries earlier entries.
  if (secretInAddress("link")) await start();
  const waiting = () => h("header", { class: "bar" }, topBar(t("Connecting…")));
  const timer = setTimeout(
    () => signal.aborted || root.replaceChildren(waiting()),
    LINGER_MILLISECONDS,
  );
  const next = await Promise.resolve(open()).catch(refusedScreen);
  clearTimeout(timer);
  if (signal.aborted) return next.leave?.();
  screen = next;
  root.replaceChildren(screen.element);
  screen.redraw();
  scrollTo(0, 0);
  if (!isFirst) root.querySelector("h1")?.focus({ preventScroll: true });
  spentLink = "";
}

function open() {
  for (const [pattern, make] of SCREENS) {
    const found = pattern.exec(location.pathname);
    if (found) return make(...found.slice(1));
  }
  throw new Error("The last screen takes every address.");
}

/**
 * @param {Promise<{open: (...parts: string[]) => Screen | Promise<Screen>}>} loading
 * @param {string[]} parts
 */
async function later(loading, ...parts) {
  const { signal } = visit;
  const module = await loading.catch(() => {
    // A browser does not ask again for a script that failed, until the page is loaded anew.
    let wasCut = false;
    const reloadOnceBack = () => (state.trouble ? (wasCut = true) : wasCut && location.reload());
    if (!signal.aborted) watch(["trouble"], reloadOnceBack, signal);
    line.wake();
    throw new Unreachable();
  });
  return module.open(...parts);
}

/**
 * @param {unknown} error
 * @returns {Screen}
 */
function refusedScreen(error) {
  if (!(error instanceof Refused)) throw error;
  const mayPass = error instanceof Unreachable || error.status >= 429;
  return { element: deadEnd(error.message, mayPass), redraw() {} };
}

async function start() {
  spentLink = await signIn();
  // A browser that is signed in already needs no link, so this is said only if it matters.
  if (spentLink && (!site.me || site.me.guest) && location.pathname === "/") toast(spentLink);
  if (site.me?.reachable === false && !kept("was warned")) {
    toast(closedInbox(), true);
    keep("was warned", true);
  }
}

try {
  showTrouble();
  beAnApp();
  await start();
  followYourGames();
  sendUnanswered();
  addEventListener("popstate", show);
  addEventListener("settings", () => screen?.redraw());
  await show();
} catch (error) {
  if (!(error instanceof Refused)) throw error;
  root.replaceChildren(deadEnd(error.message, true));
}
