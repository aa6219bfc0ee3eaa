import { BmcError } from "../../error.ts";
import { commands, completion } from "../commands.ts";
import { payloadType } from "../packet.ts";
import type { Session } from "../session.ts";
import { dataOf, send, type IpmiTransport } from "../transport.ts";
import { maxSolCharacters, solHeaderLength, solRefusal } from "./packet.ts";

const firstInstance = [payloadType.sol, 1];
const encryptedAndSigned = 0xc0;
const deferSerialAlerts = 0x04;
const maxActivations = 3;

export interface Activation {
  /** The most characters that the BMC takes in one packet. */
  packetSize: number;
  /** The UDP port on which it expects them. */
  port: number;
}

/** The ID of the session that has the console, 0 if none has, and undefined if the BMC does not say. */
export async function readHolder(transport: IpmiTransport): Promise<number | undefined> {
  const { completionCode, data } = await send(transport, commands.getPayloadInstance, firstInstance);
  return completionCode === completion.ok && data.length >= 4 ? Buffer.from(data).readUInt32LE() : undefined;
}

/** Ends the console for whoever has it. */
export async function deactivate(transport: IpmiTransport): Promise<void> {
  await send(transport, commands.deactivatePayload, [...firstInstance, 0, 0, 0, 0]);
}

/** `bmc` is its address, for messages. */
export async function activate(session: Session, bmc: string, takeOver: boolean): Promise<Activation> {
  const transport: IpmiTransport = (request) => session.request(request);
  const terms = [...firstInstance, encryptedAndSigned | deferSerialAlerts, 0, 0, 0];
  for (let count = 1; ; count++) {
    const response = await send(transport, commands.activatePayload, terms);
    const { completionCode } = response;
    if (completionCode !== solRefusal.active && completionCode !== solRefusal.limitReached) {
      checkOffered(completionCode, bmc);
      const granted = dataOf(commands.activatePayload, response, 10);
      const room = granted.readUInt16LE(4) - solHeaderLength;
      return { packetSize: Math.min(Math.max(room, 1), maxSolCharacters), port: granted.readUInt16LE(8) };
    }
    // If the first answer was lost, it is this very session that has the console.
    const mayEnd = takeOver || (session.retransmitted && (await readHolder(transport)) === session.framing.bmcId);
    if (!mayEnd || count === maxActivations) {
      const remedy = takeOver
        ? "The BMC does not end that session: close it there, or reset the BMC."
        : "Close it there, or take it over.";
      throw new BmcError("ConsoleInUse", `Another session has the serial console of the BMC at ${bmc}. ${remedy}`);
    }
    await deactivate(transport);
  }
}

function checkOffered(completionCode: number, bmc: string): void {
  switch (completionCode) {
    case solRefusal.disabled:
      throw new BmcError(
        "ConsoleDisabled",
        `Serial over LAN is disabled on the BMC at ${bmc}, or for this user, and Ingot does not change that. Enable it in ` +
          `the BMC's settings, or with ipmitool: "sol set enabled true" and "sol payload enable CHANNEL USER_ID".`,
      );
    case solRefusal.noEncryption:
      throw new BmcError(
        "Unsupported",
        `The BMC at ${bmc} will not encrypt its serial console. Allow encryption in its Serial over LAN settings.`,
      );
    case completion.invalidCommand:
    case completion.invalidField:
      throw new BmcError("Unsupported", `The BMC at ${bmc} has no Serial over LAN. Use the BMC's own remote console.`);
  }
}
