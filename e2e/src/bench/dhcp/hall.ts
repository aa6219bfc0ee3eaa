// A hall of machines that broadcast PXE discovers. Arguments: MACHINES SECONDS. It prints a `Tally` as JSON.
// Kea's perfdhcp cannot do this: it gives every MAC the same UUID, so none would be a known Server, and it does not
// check that a reply is a PXE offer.
import { readFileSync } from "node:fs";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { NativeSocket } from "@ingot/dhcp/native-socket";
import { knownServer } from "../../measure/identities.ts";
import { discoverOf, isOfferFor, XID } from "./firmware.ts";

export interface Tally {
  /** While discovers were kept under way. `failed` got no offer, or a wrong one. */
  steady: { offers: number; failed: number; seconds: number; ownCpuSeconds: number };
  /** When each machine asked once, without waiting for any other. */
  atOnce: { failed: number };
}

/** Enough to keep a server busy, and few enough for a receive buffer of the default size. */
const UNDER_WAY = 96;
/** Half of what the socket reads in a turn, so that no offer is lost at this end. */
const SENT_PER_TURN = 32;
const SILENCE_MS = 1000;

const [machines = 0, seconds = 0] = process.argv.slice(2).map(Number);
const discovers = Array.from({ length: machines }, (_, index) => {
  const { uuid, macs } = knownServer(index);
  return discoverOf(uuid, macs[0]);
});

// With node:dgram, asking costs nearly as much as answering, and the figures would measure this program.
const socket = new NativeSocket({
  ...{ address: "0.0.0.0", port: 68, device: "eth0", shared: false },
  onDatagram: hear,
  onError(error) {
    throw error;
  },
});
const everyone = { address: "255.255.255.255", port: 67, local: "0.0.0.0" };

/** By transaction. */
const unanswered = new Map<number, Buffer>();
let [sent, offers, isSteady] = [0, 0, false];

function ask(): void {
  const discover = discovers[sent % machines] as Buffer;
  discover.writeUInt32BE(++sent, XID);
  unanswered.set(sent, discover);
  socket.send(discover, everyone);
}

function hear(reply: Buffer): void {
  const xid = reply.length >= XID + 4 ? reply.readUInt32BE(XID) : 0;
  const discover = unanswered.get(xid);
  if (!discover || !isOfferFor(discover, reply)) return;
  unanswered.delete(xid);
  offers++;
  if (isSteady) ask();
}

/** Waits for the last offers, and gives the number of discovers that got none. */
async function countFailed(): Promise<number> {
  for (let silentMs = 0; unanswered.size > 0 && silentMs < SILENCE_MS;) {
    const before = offers;
    await sleep(20);
    silentMs = offers === before ? silentMs + 20 : 0;
  }
  const failed = unanswered.size;
  unanswered.clear();
  return failed;
}

async function keepAsking(): Promise<Tally["steady"]> {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  isSteady = true;
  for (let count = 0; count < UNDER_WAY; count++) ask();
  // A discover that is lost would otherwise take its place with it.
  let seen = 0;
  const topUp = setInterval(() => {
    if (offers === seen) for (let count = 0; count < UNDER_WAY; count++) ask();
    seen = offers;
  }, 250);
  await sleep(seconds * 1000);
  clearInterval(topUp);
  isSteady = false;
  const { user, system } = process.cpuUsage(cpu);
  const measured = { offers, seconds: (performance.now() - start) / 1000, ownCpuSeconds: (user + system) / 1e6 };
  return { ...measured, failed: await countFailed() };
}

async function askAtOnce(): Promise<Tally["atOnce"]> {
  for (let count = 1; count <= machines; count++) {
    ask();
    if (count % SENT_PER_TURN === 0) await nextTurn();
  }
  return { failed: await countFailed() };
}

const tally: Tally = { steady: await keepAsking(), atOnce: await askAtOnce() };
// This namespace has one socket, and the last column counts what it had no room for.
const lostHere = Number(readFileSync("/proc/net/udp", "utf8").trim().split(/\s+/).at(-1));
if (lostHere > 0) throw new Error(`The generator itself lost ${lostHere} offers. Raise net.core.rmem_max to 4 MiB.`);
socket.close();
console.log(JSON.stringify(tally));
