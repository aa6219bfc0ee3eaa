import { execFile } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { join } from "node:path";
import { promisify } from "node:util";
import { serverBindings } from "@ingot/api";
import { joinToken, linkSecret } from "@ingot/fleet";
import { type Client, secrets, secretText } from "@ingot/kube";
import { allocationOf } from "@ingot/lifecycle";
import { findProgram } from "@ingot/local-cluster";

const protos = [
  `-import-path=${join(import.meta.dirname, "../../../proto/sidero")}`,
  ...["link/provision", "events/sink", "talos/machine"].map((name) => `-proto=${name}.proto`),
];

export interface Provisioned {
  serverEndpoint: string[];
  serverPublicKey: string;
  nodeAddressPrefix: string;
  serverAddress: string;
}

/** Calls one of SideroLink's methods with grpcurl, by way of `launcher` if there is one. Fails with its code and message. */
export async function callLink(
  address: string,
  method: string,
  request: object,
  launcher: string[] = [],
): Promise<unknown> {
  const options = ["-plaintext", "-connect-timeout=10", "-max-time=30", ...protos, "-d", JSON.stringify(request)];
  const [program, ...args] = [...launcher, await findProgram("grpcurl"), ...options, address, method];
  const { stdout } = await promisify(execFile)(program, args).catch((cause: unknown) => {
    throw new Error((cause as { stderr: string }).stderr, { cause });
  });
  return JSON.parse(stdout);
}

export async function provision(
  address: string,
  request: { nodeUuid: string; nodePublicKey: string; joinToken?: string },
  launcher?: string[],
): Promise<Provisioned> {
  return (await callLink(address, "sidero.link.ProvisionService/Provision", request, launcher)) as Provisioned;
}

export function newWireguardKey(): { privateKey: string; publicKey: string } {
  const { d = "", x = "" } = generateKeyPairSync("x25519").privateKey.export({ format: "jwk" });
  const base64 = (text: string): string => Buffer.from(text, "base64url").toString("base64");
  return { privateKey: base64(d), publicKey: base64(x) };
}

/** The token that an allocated Server's machine is given. */
export async function joinTokenOf(kube: Client, server: string): Promise<string> {
  const binding = await kube.get(serverBindings, server);
  const secret = await kube.get(secrets, { namespace: "ingot-system", name: linkSecret.name });
  if (!binding) throw new Error(`Server ${server} is not allocated.`);
  return joinToken(secretText(secret, linkSecret.joinKey) ?? "", server, allocationOf(binding));
}
