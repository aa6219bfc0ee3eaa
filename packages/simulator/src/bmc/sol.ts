import {
  commands,
  completion,
  decodeSol,
  encodeSol,
  nextSolSequence,
  payloadType,
  privilege,
  solHeaderLength,
  solOperation,
  solRefusal,
  solStatus,
  uint32,
  type SolPacket,
} from "@ingot/bmc/wire";
import type { Chassis } from "./chassis.ts";
import { ok, refuse, type Caller, type Handler } from "./handler.ts";
import type { BmcQuirks } from "./quirks.ts";

const packetSize = 200;
const maxUnsentBytes = 64 * 1024;

interface Line {
  caller: Caller;
  listening?: Disposable;
  /** What the machine has printed and the console has not acknowledged. */
  unsent: Buffer;
  sequence: number;
  /** Set while a packet is under way, or about to be. */
  timer?: NodeJS.Timeout | undefined;
  lastAnswer?: Partial<SolPacket>;
}

/** The BMC's side of the serial console. It costs nothing while nobody has it. */
export class SerialOverLan {
  readonly #chassis: Chassis;
  readonly #quirks: BmcQuirks;
  #line: Line | undefined;

  constructor(chassis: Chassis, quirks: BmcQuirks) {
    this.#chassis = chassis;
    this.#quirks = quirks;
  }

  holder(): Caller | undefined {
    if (this.#line?.caller.isOpen() === false) this.release();
    return this.#line?.caller;
  }

  activate(caller: Caller): void {
    const line: Line = { caller, unsent: Buffer.alloc(0), sequence: 1 };
    this.#line = line;
    line.listening = this.#chassis.serial.listen((bytes) => {
      line.unsent = Buffer.concat([line.unsent, bytes]).subarray(0, maxUnsentBytes);
      // A moment later, so that characters gather, and the first follow the answer to the activation.
      line.timer ??= setTimeout(() => this.#transmit(line), 1);
    });
  }

  release(): void {
    clearTimeout(this.#line?.timer);
    this.#line?.listening?.[Symbol.dispose]();
    this.#line = undefined;
  }

  receive(sessionId: number, payload: Buffer): void {
    const packet = decodeSol(payload);
    const line = this.#line;
    if (!packet || line?.caller.id !== sessionId) return;
    if (packet.sequence !== 0) {
      if (line.lastAnswer?.answers !== packet.sequence)
        line.lastAnswer = { answers: packet.sequence, ...this.#take(packet) };
      line.caller.sendSerial(encodeSol(line.lastAnswer));
    }
    if (packet.answers === line.sequence && !(packet.flags & solOperation.nack)) {
      line.unsent = line.unsent.subarray(packet.accepted);
      line.sequence = nextSolSequence(line.sequence);
      this.#transmit(line);
    }
  }

  #take({ data, flags }: SolPacket): Partial<SolPacket> {
    if (!this.#chassis.isOn()) return { flags: solStatus.nack | solStatus.unavailable };
    if (flags & solOperation.break) this.#chassis.serial.sendBreak();
    const taken = data.subarray(0, this.#quirks.solAccepts);
    this.#chassis.serial.type(taken);
    return { accepted: taken.length, flags: taken.length === 0 && data.length > 0 ? solStatus.nack : 0 };
  }

  /** Like some real BMCs, it adds to a packet that it has to send again. */
  #transmit(line: Line): void {
    clearTimeout(line.timer);
    line.timer = undefined;
    if (line.unsent.length === 0 || !this.holder()) return;
    line.timer = setTimeout(() => this.#transmit(line), this.#quirks.solRetransmitMs);
    line.caller.sendSerial(encodeSol({ sequence: line.sequence, data: line.unsent.subarray(0, packetSize) }));
  }
}

export function solCommands(sol: SerialOverLan, port: number, quirks: BmcQuirks): Handler[] {
  const handler = (
    command: Handler["command"],
    run: (caller: Caller | undefined) => ReturnType<Handler["run"]>,
  ): Handler => ({
    command,
    privilege: privilege.user,
    minLength: 2,
    run([type, instance], caller) {
      if (quirks.sol === "none") return refuse(completion.invalidCommand);
      return type === payloadType.sol && instance === 1 ? run(caller) : refuse(completion.invalidField);
    },
  });
  const size = [packetSize + solHeaderLength, 0];
  const noVlan = [0xff, 0xff];
  return [
    handler(commands.activatePayload, (caller) => {
      if (!caller) return refuse(completion.notInThisState);
      if (quirks.sol === "disabled") return refuse(solRefusal.disabled);
      if (sol.holder()) return refuse(solRefusal.active);
      sol.activate(caller);
      return ok(0, 0, 0, 0, ...size, ...size, port & 0xff, port >> 8, ...noVlan);
    }),
    handler(commands.deactivatePayload, (caller) => {
      const holder = sol.holder();
      if (!holder) return refuse(solRefusal.active);
      if (quirks.announcesSolEnd && holder.id !== caller?.id)
        holder.sendSerial(encodeSol({ flags: solStatus.deactivating }));
      sol.release();
      return ok();
    }),
    handler(commands.getPayloadInstance, () => ok(...uint32(sol.holder()?.id ?? 0), 1, ...Buffer.alloc(7))),
  ];
}
