import { createPublicKey, type KeyObject, randomBytes } from "node:crypto";
import { connect } from "node:net";
import type { Server } from "@ingot/api";
import { withoutPrefix } from "@ingot/lifecycle";
import { CALLBACK_BYTES, isSignedBy } from "@ingot/pki/proof";
import ipaddr from "ipaddr.js";
import { Denied } from "../denied.ts";
import { requireDigest, type Verifier } from "../verifier.ts";

const callbackMs = 5000;
const maxAddresses = 4;
const maxSignatureBytes = 1024;
/** Link-local addresses are where clouds keep their metadata, and the others are no one host's. */
const undialled = ["linkLocal", "multicast", "broadcast", "unspecified"];

function enrolledKey({ spec }: Server): KeyObject {
  try {
    return createPublicKey(spec.identity?.machineKey ?? "");
  } catch {
    throw new Denied(
      "NotEnrolled",
      "The Server has no usable spec.identity.machineKey. Set it to the machine's public key.",
    );
  }
}

/** Never one from the request: a caller that is not attested cannot change these. */
function addressesOf({ spec }: Server): string[] {
  if (spec.identity?.callbackAddress) return [spec.identity.callbackAddress];
  const listed = (spec.hardware?.network?.interfaces ?? []).flatMap(({ addresses = [] }) => addresses);
  return [...new Set([spec.boot?.address ?? "", ...listed])]
    .map(withoutPrefix)
    .filter((address) => ipaddr.isValid(address) && !undialled.includes(ipaddr.process(address).range()))
    .slice(0, maxAddresses);
}

async function callBack(host: string, port: number, question: Buffer): Promise<Buffer> {
  const socket = connect({ host, port, signal: AbortSignal.timeout(callbackMs) });
  socket.write(question);
  let answer = Buffer.alloc(0);
  for await (const chunk of socket as AsyncIterable<Buffer>) {
    if ((answer = Buffer.concat([answer, chunk])).length > maxSignatureBytes) break;
  }
  return answer;
}

/** The signature shows the key. The callback shows that its holder is at the machine's address, which a thief is not. */
export const machineKey: Verifier = {
  challenge({ server }) {
    enrolledKey(server);
    return Promise.resolve({});
  },

  async verify({ server }, { machineKey: evidence }, digest) {
    const key = enrolledKey(server);
    if (!evidence)
      throw new Denied("NoMachineKey", "The agent found no ingot-machine-key.pem on a USB disk. Plug that in.");
    if (!isSignedBy(key, evidence.signature, evidence.digest)) {
      throw new Denied("WrongKey", "The request is not signed by the Server's spec.identity.machineKey.");
    }
    requireDigest(evidence.digest, digest);

    const { callbackPort: port } = evidence;
    const addresses = addressesOf(server);
    const answers = (port >= 1024 && port <= 65_535 ? addresses : []).map(async (address) => {
      const question = randomBytes(CALLBACK_BYTES);
      if (!isSignedBy(key, await callBack(address, port, question), digest, question)) throw new Error("Wrong answer");
    });
    await Promise.any(answers).catch(() => {
      const remedy =
        "Let agent-api connect to the machine, or if its address has changed, set spec.identity.callbackAddress.";
      throw new Denied(
        "CallbackFailed",
        `The key's holder did not answer at ${addresses.join(", ") || "any known address"}. ${remedy}`,
      );
    });
  },
};
