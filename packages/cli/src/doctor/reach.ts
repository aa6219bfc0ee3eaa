import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { isIP } from "node:net";
import { connect } from "node:tls";
import { splitHostPort } from "@ingot/endpoint";
import { messageOf } from "@ingot/kube";
import { pinOf } from "@ingot/pki/pin";
import { probeTftpSize } from "@ingot/tftp";

interface Target {
  /** host:port */
  address: string;
  signal: AbortSignal;
}

const mostCharacters = 16_384;

function placeOf(address: string): { host: string; port: number } {
  const place = splitHostPort(address);
  if (place?.host) return place;
  throw new Error("it is not HOST:PORT");
}

/** As a machine asks: with no proxy, and following no redirect. Only the start of the body is read. */
export async function ask(
  { address, signal }: Target,
  method: "GET" | "HEAD",
  path: string,
): Promise<{ status: number; text: string }> {
  const outgoing = request({ ...placeOf(address), method, path, signal, agent: false }).end();
  const [response] = (await once(outgoing, "response")) as [IncomingMessage];
  outgoing.on("error", () => undefined);
  let text = "";
  for await (const chunk of response.setEncoding("utf8") as AsyncIterable<string>) {
    text += chunk;
    if (text.length > mostCharacters) break;
  }
  return { status: response.statusCode ?? 0, text };
}

/** The pin of the key that is served there. Nothing is sent after the handshake. */
export async function pinAt({ address, signal }: Target): Promise<string> {
  const { host, port } = placeOf(address);
  // Agents trust the pin and no CA, so the caller compares that.
  const socket = connect({ host, port, servername: isIP(host) ? undefined : host, rejectUnauthorized: false });
  try {
    await once(socket, "secureConnect", { signal });
    const certificate = socket.getPeerX509Certificate();
    return certificate ? pinOf(certificate) : "";
  } finally {
    socket.on("error", () => undefined).destroy();
  }
}

/** Asks for the size only, which counts as no boot. */
export async function tftpSize({ address, signal }: Target, file: string): Promise<number> {
  const { host, port } = placeOf(address);
  return probeTftpSize({ host: (await lookup(host, 4)).address, port, file, signal });
}

const causes: Record<string, string> = {
  ECONNREFUSED: "nothing listens there",
  ECONNRESET: "it closed the connection",
  ENOTFOUND: "the name does not resolve",
  EHOSTUNREACH: "there is no route to it",
  ENETUNREACH: "there is no route to it",
};

export function whyUnreachable(error: unknown): string {
  const { name, code = "" } = error as NodeJS.ErrnoException;
  if (name === "AbortError" || name === "TimeoutError") return "it did not answer in time";
  if (/^(?:HPE|ERR_SSL)_/.test(code)) return "it speaks another protocol";
  return causes[code] ?? messageOf(error).replace(/\.$/, "");
}
