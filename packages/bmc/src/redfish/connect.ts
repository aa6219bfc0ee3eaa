import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { connect as connectTcp, isIP, type Socket } from "node:net";
import { connect as connectTls, type TLSSocket } from "node:tls";
import { bareHost } from "@ingot/endpoint";
import { BmcError } from "../error.ts";

/** How the BMC's certificate is verified: by CA certificates as PEM, by its own SHA-256 in hex, or not at all. */
export type RedfishTls = { ca: string } | { fingerprint: string } | { insecure: true };

/** Gives a socket only once the other end is known to be the BMC, so nothing can be written to an impostor. */
export type Connect = (signal: AbortSignal) => Promise<Socket>;

const bareHex = (fingerprint: string): string => fingerprint.replaceAll(":", "").toLowerCase();

export function connector(origin: URL, tls: RedfishTls | undefined): Connect {
  const isTls = origin.protocol === "https:";
  checkSettings(isTls, tls);
  const host = bareHost(origin.hostname);
  const port = Number(origin.port || (isTls ? 443 : 80));
  const trust = tls && "ca" in tls ? { ca: tls.ca, allowPartialTrustChain: true } : {};
  // The handshake always completes and is judged here, so that an error can show which certificate was seen.
  const options = { host, port, ...trust, rejectUnauthorized: false, ...(isIP(host) ? {} : { servername: host }) };

  return async (signal) => {
    const socket = isTls ? connectTls(options) : connectTcp({ host, port });
    try {
      await once(socket, isTls ? "secureConnect" : "connect", { signal });
      if (isTls) verify(socket as TLSSocket, origin, tls);
      return socket.setNoDelay();
    } catch (error) {
      socket.on("error", () => undefined).destroy();
      throw error;
    }
  };
}

function verify(socket: TLSSocket, origin: URL, tls: RedfishTls | undefined): void {
  if (tls && "insecure" in tls) return;
  const seen = socket.getPeerX509Certificate()?.fingerprint256 ?? "none";
  const pinned = tls && "fingerprint" in tls ? tls.fingerprint : undefined;
  if (pinned === undefined ? socket.authorized : bareHex(pinned) === bareHex(seen)) return;
  throw new BmcError(
    "CertificateRejected",
    `The certificate of the BMC at ${origin.host} ${pinned === undefined ? distrust(socket, origin) : "is not the pinned one"}. ` +
      `Its SHA-256 fingerprint is ${seen}. If the BMC's own console shows the same, set tls.fingerprint to it` +
      `${pinned === undefined ? "; or give it a valid certificate, and name the CA in tls.caFrom" : ""}.`,
  );
}

function distrust(socket: TLSSocket, origin: URL): string {
  const code = String(socket.authorizationError);
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID") return `is not made out to ${origin.hostname}`;
  if (code === "CERT_HAS_EXPIRED" || code === "CERT_NOT_YET_VALID") return `is out of date (${code})`;
  return `is not from a trusted CA (${code})`;
}

function checkSettings(isTls: boolean, tls: RedfishTls | undefined): void {
  const invalid = (fault: string): BmcError => new BmcError("InvalidSettings", `The BMC's ${fault}`);
  if (!tls || "insecure" in tls) return;
  if (!isTls) throw invalid("endpoint is an http URL, which has no certificate to verify. Use https.");
  if ("fingerprint" in tls) {
    if (/^[\da-f]{64}$/.test(bareHex(tls.fingerprint))) return;
    throw invalid("fingerprint cannot be used. It must be a SHA-256: 64 hexadecimal digits, with or without colons.");
  }
  try {
    new X509Certificate(tls.ca);
  } catch {
    throw invalid("CA cannot be used. It must be one or more certificates as PEM.");
  }
}
