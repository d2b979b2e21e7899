// Requests to the server, and what it said of itself and of this browser.

/** @import { Hello } from "./pages/types.js" */
import { language, t } from "./texts.js";

/** The server said no. Its message is for the player to read. */
export class Refused extends Error {}

/** @type {Hello} */
export let site;

export async function greet() {
  site = await post("hello");
}

/**
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function post(path, body = {}) {
  let response, answer;
  try {
    response = await fetch(`/api/${path}`, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        "Accept-Language": language.replace("_", "-"),
      },
      body: JSON.stringify(body),
      // Under no-referrer, some browsers also blank the origin, which the server checks.
      referrerPolicy: "strict-origin",
    });
    answer = await response.json();
  } catch {
    throw new Refused(t("The server cannot be reached. Check your connection and try again."));
  }
  if (!response.ok) throw new Refused(answer.refused);
  return answer;
}

/** A request that is sent twice under one number is acted on once. */
export function requestNumber() {
  const [high = 0, low = 0] = crypto.getRandomValues(new Uint32Array(2));
  return (high >>> 12) * 2 ** 32 + low;
}

/** @param {string} name Makes this browser a guest, or renames the guest that it is. */
export async function beSomeone(name) {
  if (site.me && !(site.me.guest && name.trim() && name !== site.me.name)) return;
  await post("guest", { name });
  await greet();
  if (!site.me) throw new Refused(t("This browser blocks cookies, and a seat needs one."));
}
