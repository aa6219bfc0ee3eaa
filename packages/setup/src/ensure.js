import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { say } from "./report.js";

/**
 * Does `work` unless the file `stamp` shows that it was completed for the present state. Of several processes,
 * one works and the others wait. Work that fails or is interrupted leaves no stamp, and so is done again.
 * @param {string} stamp
 * @param {() => string} state
 * @param {() => Promise<string | void>} work May return the state to record, if that is not the one it leaves.
 */
export async function ensure(stamp, state, work) {
  const isDone = () => existsSync(stamp) && readFileSync(stamp, "utf8") === state();
  if (isDone()) return;

  const held = await lock(stamp);
  try {
    if (isDone()) return;
    rmSync(stamp, { force: true });
    const reached = (await work()) ?? state();
    mkdirSync(dirname(stamp), { recursive: true });
    writeFileSync(stamp, reached);
  } finally {
    held.close();
  }
}

/**
 * An abstract unix socket is a lock that the kernel frees when its process dies.
 * @param {string} name
 * @returns {Promise<import("node:net").Server>}
 */
async function lock(name) {
  // Node 20 pads a short address and later versions do not. One of full length means the same to both.
  const address = `\0ingot-setup-${createHash("sha512").update(name).digest("hex")}`.slice(0, 108);
  for (let first = true; ; first = false) {
    const server = createServer((socket) => socket.destroy());
    /** @type {NodeJS.ErrnoException | undefined} */
    const error = await new Promise((resolve) => server.on("error", resolve).listen(address, () => resolve(undefined)));
    if (!error) return server;
    if (error.code !== "EADDRINUSE") throw error;
    if (first) say("waiting for another command to finish setting up");
    await sleep(200);
  }
}
