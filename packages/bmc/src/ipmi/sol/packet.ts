/** The payload of Serial over LAN. Either side has one numbered packet under way at most. */
export interface SolPacket {
  /** From 1 to 15, or 0 for a packet that only answers. A retransmission keeps its number. */
  sequence: number;
  /** The number of the packet that this one answers, or 0. */
  answers: number;
  /** How many characters of that packet were taken. */
  accepted: number;
  /** `solOperation` from a console, `solStatus` from a BMC. */
  flags: number;
  data: Buffer;
}

export const solOperation = { nack: 0x40, break: 0x10 } as const;
/** `unavailable`: the machine is off or asleep. */
export const solStatus = { nack: 0x40, unavailable: 0x20, deactivating: 0x10 } as const;
/** The completion codes of Activate Payload. To Deactivate Payload, 0x80 means that nobody has it. */
export const solRefusal = { active: 0x80, disabled: 0x81, limitReached: 0x82, noEncryption: 0x83 } as const;

export const solHeaderLength = 4;
/** The most that one byte can acknowledge. */
export const maxSolCharacters = 255;

export function nextSolSequence(sequence: number): number {
  return (sequence % 15) + 1;
}

export function encodeSol({ sequence = 0, answers = 0, accepted = 0, flags = 0, data }: Partial<SolPacket>): Buffer {
  return Buffer.concat([Buffer.of(sequence, answers, accepted, flags), ...(data ? [data] : [])]);
}

/** Characters beyond what can be acknowledged are left for the sender to send again. */
export function decodeSol(payload: Buffer): SolPacket | undefined {
  if (payload.length < solHeaderLength) return undefined;
  return {
    sequence: payload.readUInt8(0) & 0x0f,
    answers: payload.readUInt8(1) & 0x0f,
    accepted: payload.readUInt8(2),
    flags: payload.readUInt8(3),
    data: payload.subarray(solHeaderLength, solHeaderLength + maxSolCharacters),
  };
}
