import { setTimeout as sleep } from "node:timers/promises";
import { join, Reader, sized, u16, u32, u8 } from "./wire.ts";

/** Sends one command to a TPM, and gives its response. */
export type TpmPort = (command: Buffer) => Promise<Buffer>;

const CODES = {
  CreatePrimary: 0x131,
  ActivateCredential: 0x147,
  NV_Read: 0x14e,
  PolicySecret: 0x151,
  Quote: 0x158,
  FlushContext: 0x165,
  NV_ReadPublic: 0x169,
  ReadPublic: 0x173,
  StartAuthSession: 0x176,
  PCR_Read: 0x17e,
};
const TAG = { noSessions: 0x8001, sessions: 0x8002 };
const CONTINUE_SESSION = 1;
/** Yielded, testing and retry: the same command will work in a moment. */
const BUSY = [0x908, 0x90a, 0x922];
const BUSY_TRIES = 50;

/** The session in which an object's empty password is given. */
export const PASSWORD = 0x40000009;

export class TpmRefused extends Error {}

interface Command {
  handles?: number[];
  sessions?: number[];
  parameters?: Uint8Array[];
  returnsHandle?: boolean;
}

/** `handle` is 0 unless the command returns one. */
export async function run(
  port: TpmPort,
  name: keyof typeof CODES,
  { handles = [], sessions = [], parameters = [], returnsHandle = false }: Command,
): Promise<{ handle: number; answer: Reader }> {
  const authorization = join(...sessions.map((session) => join(u32(session), sized(), u8(CONTINUE_SESSION), sized())));
  const hasSessions = sessions.length > 0;
  const body = join(
    ...handles.map(u32),
    ...(hasSessions ? [u32(authorization.length), authorization] : []),
    ...parameters,
  );
  const command = join(u16(hasSessions ? TAG.sessions : TAG.noSessions), u32(10 + body.length), u32(CODES[name]), body);
  for (let tries = 1; ; tries++) {
    const response = new Reader(await port(command));
    const [_tag, _size, code] = [response.u16(), response.u32(), response.u32()];
    if (code === 0) {
      const handle = returnsHandle ? response.u32() : 0;
      return { handle, answer: hasSessions ? new Reader(response.bytes(response.u32())) : response };
    }
    if (!BUSY.includes(code) || tries === BUSY_TRIES) {
      throw new TpmRefused(`the TPM refused ${name} with the code 0x${code.toString(16)}`);
    }
    await sleep(100);
  }
}
