import { createSocket, type RemoteInfo } from "node:dgram";
import { once } from "node:events";
import * as wire from "@ingot/bmc/wire";
import { emptyChassis, startSimulatedBmc } from "@ingot/simulator";
import { loopback } from "../flood.ts";
import type { Random } from "../random.ts";
import { mutate } from "./mutate.ts";

/** The kernel's smallest usual buffer takes this many. */
const burst = 64;
const [suite] = wire.cipherSuites as [wire.CipherSuite];

export const logins = ["one", "other"].map((name) => ({ name, password: "flooded" }));

export interface HostileBmc extends AsyncDisposable {
  port: number;
  /** Mutated replies that power-service is known to have read, and those of them that were signed. */
  read: number;
  signed: number;
  askedAt: number;
}

interface Conversation {
  /** The sizes of the last two bursts. A request proves that the burst before the last was read. */
  unproven: number[];
  introduction?: wire.Introduction & { bmcId: number };
  keys?: wire.SessionKeys;
}

/** Stands before a simulated BMC, and sends mutated copies ahead of each of its replies. */
export async function startHostileBmc(random: Random): Promise<HostileBmc> {
  const undo = new AsyncDisposableStack();
  const bmc = undo.use(
    await startSimulatedBmc({ chassis: emptyChassis(), users: logins, cipherSuites: [suite.id], sessionSlots: 1000 }),
  );
  const [front, back] = [undo.use(createSocket("udp4")), undo.use(createSocket("udp4"))];
  await Promise.all([front, back].map((socket) => once(socket.bind(0, loopback), "listening")));
  const state = { port: front.address().port, read: 0, signed: 0, askedAt: performance.now() };
  let peer: RemoteInfo | undefined;
  let talk: Conversation = { unproven: [] };

  front.on("message", (request, from) => {
    if (from.port !== peer?.port) talk = { ...talk, unproven: [] };
    [peer, state.askedAt] = [from, performance.now()];
    if (talk.unproven.length > 1) state.read += talk.unproven.shift() ?? 0;
    const packet = wire.decodePacket(request);
    const opening = packet?.type === wire.payloadType.rakp1 ? wire.decodeHandshake(packet.payload) : undefined;
    const introduction = opening && wire.decodeIntroduction(opening.body);
    if (introduction) talk.introduction = { ...introduction, bmcId: opening.sessionId };
    back.send(request, bmc.port, loopback);
  });

  back.on("message", (reply) => {
    talk.keys = keysFrom(reply, talk) ?? talk.keys;
    const inside = talk.keys && wire.decodePacket(reply, talk.keys);
    // A mutated handshake is often believed, which ends the login. Most must succeed, or nothing else would be tried.
    const copies = Array.from({ length: inside ? burst : random.oneIn(16) ? 8 : 0 }, () => mutate(reply, random));
    if (inside && random.oneIn(4)) {
      copies.splice(-1, 1, signedNonsense(inside, talk, random));
      state.signed++;
    }
    talk.unproven.push(copies.length);
    for (const datagram of [...copies, reply]) front.send(datagram, peer?.port, loopback);
  });
  return Object.assign(state, { [Symbol.asyncDispose]: () => undo.disposeAsync() });
}

/** A BMC knows the password, so it can sign whatever it likes. */
function keysFrom(reply: Buffer, { introduction }: Conversation): wire.SessionKeys | undefined {
  const packet = wire.decodePacket(reply);
  const answer = packet?.type === wire.payloadType.rakp1 + 1 ? wire.decodeHandshake(packet.payload) : undefined;
  const challenge = answer && wire.decodeChallenge(answer.body);
  if (!challenge || !introduction) return undefined;
  const password = Buffer.from(logins[0]?.password ?? "");
  return wire.deriveSecrets({ suite, password, consoleId: answer.sessionId, ...introduction, ...challenge }).keys;
}

/** Half of the time only the data is mutated, and the checksums are right. */
function signedNonsense(packet: wire.Packet, { keys }: Conversation, random: Random): Buffer {
  const response = random.oneIn(2) ? wire.decodeResponse(packet.payload) : undefined;
  const payload = response
    ? wire.encodeResponse({ ...response, data: mutate(Buffer.from(response.data), random) })
    : mutate(packet.payload, random);
  return wire.encodePacket({ ...packet, payload }, keys);
}
