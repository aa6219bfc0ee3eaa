import type { IpmiResponse } from "@ingot/bmc";
import {
  commands,
  completion,
  decodeLegacyPacket,
  decodePacket,
  decodeRequest,
  encodeLegacyPacket,
  encodePacket,
  encodeResponse,
  isCommand,
  payloadType,
  sessionIdOf,
  type RequestMessage,
} from "@ingot/bmc/wire";
import type { Firmware } from "./firmware.ts";
import { ok, refuse, type Caller } from "./handler.ts";
import type { BmcQuirks } from "./quirks.ts";
import type { Session, Sessions } from "./sessions.ts";
import type { SerialOverLan } from "./sol.ts";

const replayWindow = 32;

/** Sends a datagram to where the one at hand came from, at any later time. */
type SendBack = (datagram: Buffer) => void;

/** Turns a datagram into its answer. Like a real BMC, it says nothing to what it cannot decode or authenticate. */
export function lanPort(
  sessions: Sessions,
  firmware: Firmware,
  sol: SerialOverLan,
  quirks: BmcQuirks,
): (datagram: Buffer, sendBack: SendBack) => Buffer | undefined {
  function lossy(answer: () => Buffer | undefined, command?: string): Buffer | undefined {
    if (quirks.dropPacket({ direction: "request", command })) return undefined;
    const reply = answer();
    return reply && !quirks.dropPacket({ direction: "reply", command }) ? reply : undefined;
  }

  function respond(message: Buffer, run: (request: RequestMessage) => IpmiResponse): Buffer | undefined {
    const request = decodeRequest(message);
    return request && lossy(() => encodeResponse({ ...request, ...run(request) }), firmware.nameOf(request));
  }

  const dropsSerial = (direction: "request" | "reply"): boolean => quirks.dropPacket({ direction, command: "serial" });
  const anonymously = (request: RequestMessage): IpmiResponse => firmware.execute(request, 0, "lan");

  function outsideSession(datagram: Buffer): Buffer | undefined {
    const packet = decodePacket(datagram);
    if (!packet) return undefined;
    const isMessage = packet.type === payloadType.message;
    const payload = isMessage
      ? respond(packet.payload, anonymously)
      : lossy(() => sessions.answer(packet.type, packet.payload));
    const type = isMessage ? packet.type : packet.type + 1;
    return payload && encodePacket({ type, sessionId: 0, sequence: 0, payload });
  }

  function insideSession(datagram: Buffer, id: number, sendBack: SendBack): Buffer | undefined {
    const session = sessions.live().get(id);
    if (!session?.login || session.privilege === 0) return undefined;
    const { keys } = session.login.secrets;
    const packet = decodePacket(datagram, keys);
    if (!packet || session.seen.includes(packet.sequence)) return undefined;
    session.seen = [packet.sequence, ...session.seen.slice(0, replayWindow - 1)];
    session.usedAt = performance.now();
    const seal = (type: number, payload: Buffer): Buffer =>
      encodePacket({ type, sessionId: session.consoleId, sequence: ++session.sent, payload }, keys);
    if (packet.type === payloadType.sol && !dropsSerial("request")) sol.receive(id, packet.payload);
    if (packet.type !== payloadType.message) return undefined;

    const caller: Caller = {
      id,
      isOpen: () => sessions.live().has(id),
      sendSerial(payload) {
        if (!quirks.dead && !dropsSerial("reply")) sendBack(seal(payloadType.sol, payload));
      },
    };
    // It does not notice a retransmission, and runs the command again: the worst that real BMCs do.
    const payload = respond(packet.payload, (request) => {
      if (isCommand(request, commands.setSessionPrivilege)) return setPrivilege(session, request.data[0] ?? 0);
      if (!isCommand(request, commands.closeSession))
        return firmware.execute(request, session.privilege, "lan", caller);
      if (request.data.length < 4 || Buffer.from(request.data).readUInt32LE() !== id) {
        return refuse(completion.invalidField);
      }
      sessions.live().delete(id);
      return ok();
    });
    return payload && seal(payloadType.message, payload);
  }

  return (datagram, sendBack) => {
    if (quirks.dead) return undefined;
    const legacy = decodeLegacyPacket(datagram);
    if (legacy) {
      const message = respond(legacy, anonymously);
      return message && encodeLegacyPacket(message);
    }
    const id = sessionIdOf(datagram);
    return id ? insideSession(datagram, id, sendBack) : outsideSession(datagram);
  };
}

function setPrivilege(session: Session, wanted: number): IpmiResponse {
  if (wanted > (session.login?.maxPrivilege ?? 0)) return refuse(completion.privilegeAboveLimit);
  if (wanted > 0) session.privilege = wanted;
  return ok(session.privilege);
}
