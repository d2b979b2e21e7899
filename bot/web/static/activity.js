// The bridge to the Discord client that holds this page in a frame: the few messages of its
// Embedded App SDK that it takes to learn who is playing.

import { Refused, post } from "./server.js";
import { t } from "./texts.js";

const [HANDSHAKE, FRAME, CLOSE] = [0, 1, 2];
/** Discord's phone apps have no origin of their own. */
const PARENTS = /^(https:\/\/((ptb|canary)\.)?discord(app)?\.com|null)$/;
const READY_MILLISECONDS = 15_000;

const query = new URLSearchParams(location.search);

export const isInDiscord = query.has("frame_id") && query.has("instance_id");

/**
 * @param {string} clientId
 * @returns {Promise<number | null>} The match that the player asked for.
 */
export async function signInThroughDiscord(clientId) {
  const parent = window.parent.opener ?? window.parent;
  const refusal = () =>
    new Refused(t("Discord did not confirm who you are. Close this and open it again."));
  /** @type {Map<string, {resolve: (data: any) => void, reject: (error: Error) => void}>} */
  const waiting = new Map();
  addEventListener("message", ({ origin, data }) => {
    if (!(PARENTS.test(origin) || origin === location.origin) || !Array.isArray(data)) return;
    const [opcode, frame] = data;
    if (opcode === CLOSE) waiting.forEach(({ reject }) => reject(refusal()));
    if (opcode !== FRAME) return;
    const asker = waiting.get(frame?.cmd === "DISPATCH" ? frame.evt : frame?.nonce);
    if (frame?.evt === "ERROR") asker?.reject(refusal());
    else asker?.resolve(frame.data);
  });

  /** @type {(opcode: number, payload: object, answer: string) => Promise<any>} */
  const send = (opcode, payload, answer) =>
    new Promise((resolve, reject) => {
      waiting.set(answer, { resolve, reject });
      parent.postMessage([opcode, payload], document.referrer || "*");
    });
  /** @type {(cmd: string, args: object) => Promise<any>} */
  const command = (cmd, args) => {
    const nonce = crypto.randomUUID();
    return send(FRAME, { cmd, args, nonce }, nonce);
  };

  setTimeout(() => waiting.get("READY")?.reject(refusal()), READY_MILLISECONDS);
  const frameId = query.get("frame_id");
  await send(
    HANDSHAKE,
    { v: 1, encoding: "json", client_id: clientId, frame_id: frameId },
    "READY",
  );
  const { code } = await command("AUTHORIZE", {
    client_id: clientId,
    response_type: "code",
    state: "",
    prompt: "none",
    scope: ["identify"],
  });
  const { token, match } = await post("activity", { secret: code });
  await command("AUTHENTICATE", { access_token: token });
  return match;
}
