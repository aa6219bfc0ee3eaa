import type { Server } from "@ingot/api";
import { type Credential, recordsOf } from "@ingot/lifecycle";
import { type KeyRing, TokenError, unverifiedClaims, verifyToken } from "@ingot/pki/tokens";
import { RateLimiter } from "@ingot/service";
import type { Request } from "express";
import { type Directory, lookupKey } from "./directory.ts";
import { Refusal } from "./refusal.ts";

/** Who is asking. Whether that earns anything is for an uncached read of the Server's records to say. */
export interface Caller {
  server: string;
  /** For the timeline. Without a token it is the cache's word. */
  allocation: string;
  credential: Credential | { kind: "report"; install: string };
  /** What the caller says its UUID is, if it does. */
  uuids: string[];
  /** MAC[.VLAN] of the interface that its kernel arguments gave an address or a VLAN. */
  nic?: string;
}

export interface GateOptions {
  ring: () => KeyRing;
  directory: Directory;
  /** --config-auth=none */
  open: boolean;
}

const limit = { perSecond: 5, burst: 50 };

export const tokenMissing = (): Refusal =>
  new Refusal(
    "TokenMissing",
    "This request has no token. Use the URL from the machine's kernel command line, " +
      'or send its token as "Authorization: Bearer TOKEN".',
  );

function valuesOf(request: Request, name: string): string[] {
  // Empty means absent: a kernel argument ends in "uuid=", and not every system fills that in.
  const query = request.url.includes("?") ? request.url.slice(request.url.indexOf("?")) : "";
  return new URLSearchParams(query).getAll(name).filter(Boolean);
}

function byToken(ring: KeyRing, token: string | undefined, uuids: string[]): Caller | Refusal {
  if (!token) return tokenMissing();
  try {
    if (unverifiedClaims(token)?.purpose === "report") {
      const { server, allocation: install } = verifyToken(ring, token, "report");
      return { server, allocation: install, credential: { kind: "report", install }, uuids };
    }
    const { server, uid, allocation, attested } = verifyToken(ring, token, "config");
    return { server, allocation, credential: { kind: "token", uid, allocation, attested }, uuids };
  } catch (error) {
    if (!(error instanceof TokenError)) throw error;
    const lapsed = error.reason === "expired" || error.reason === "signature";
    const hint = lapsed ? " If the machine was installed and then reset, reopen its config first." : "";
    return new Refusal("TokenInvalid", error.message + hint);
  }
}

/** A reset node shows the token of its first boot. That has expired, and the key that signed it may be long gone. */
function byOldToken({ directory, open }: GateOptions, token: string | undefined, uuids: string[]): Caller | undefined {
  const claims = token ? unverifiedClaims(token) : undefined;
  const server = claims?.purpose === "config" ? directory.get(claims.server) : undefined;
  if (!claims || !server) return undefined;
  const { holder, reopened } = recordsOf(server);
  const { allocation } = claims;
  if (holder?.allocation !== allocation || !(open || reopened?.until)) return undefined;
  return { server: server.metadata.name, allocation, credential: { kind: "old-token", allocation }, uuids };
}

/** Undefined tells a stranger nothing, not even whether the UUID is known. */
function byUuid({ directory, open }: GateOptions, uuids: string[]): Caller | undefined {
  const [key, other] = new Set(uuids.map(lookupKey));
  const found = key && !other ? directory.byIndex("uuid", key) : [];
  const isTokenless = (server: Server): boolean => recordsOf(server).holder?.tokenless === true;
  if (!open && !found.some(isTokenless)) return undefined;

  if (!key || other) throw new Refusal("UuidMissing", "Name one machine: /configdata?uuid=UUID.");
  if (directory.stale) {
    throw new Refusal("KubernetesUnavailable", "Kubernetes could not be asked whose UUID this is. Try again.");
  }
  const [server, twin] = found;
  if (!server)
    throw new Refusal("ServerMissing", "No Server has this UUID. Boot the machine from the network to register it.");
  if (twin) {
    throw new Refusal(
      "AmbiguousUuid",
      `${found.length} Servers have this UUID, so it names none of them. Use a URL with a token, or delete the others.`,
    );
  }
  const allocation = recordsOf(server).holder?.allocation ?? "";
  return { server: server.metadata.name, allocation, credential: { kind: "uuid" }, uuids };
}

function identify(request: Request, options: GateOptions, needs: "token" | "any"): Caller {
  const bearer = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.slice(1) ?? [];
  const inPath = [request.params.token ?? []].flat();
  const [token, other] = new Set([...valuesOf(request, "token"), ...bearer, ...inPath]);
  if (other) throw new Refusal("TokenInvalid", "This request has two different tokens. Send one.");
  const uuids = valuesOf(request, "uuid");

  const genuine = byToken(options.ring(), token, uuids);
  if (!(genuine instanceof Refusal)) return genuine;
  const caller = needs === "any" ? (byOldToken(options, token, uuids) ?? byUuid(options, uuids)) : undefined;
  if (caller) return caller;
  throw genuine;
}

/**
 * boot-service names the machine that it forwards for. Anyone else who sends the header gains a 401 in place of a 429,
 * and cannot use up another's share, because the peer is part of the key.
 */
function sourceOf(request: Request): string {
  return `${request.socket.remoteAddress ?? ""} ${request.get("x-forwarded-for")?.slice(0, 45) ?? ""}`;
}

/** Checks who sends a request, and at what rate, which costs no call to Kubernetes. */
export function gate(options: GateOptions): (request: Request, needs: "token" | "any") => Caller {
  const strangers = new RateLimiter(limit);
  const machines = new RateLimiter(limit);
  const tooMany = (who: string): Refusal =>
    new Refusal(
      "RateLimited",
      `Too many requests ${who}: the limit is ${limit.perSecond} a second. Try again shortly.`,
    );

  return (request, needs) => {
    let caller: Caller;
    try {
      caller = identify(request, options, needs);
    } catch (error) {
      // Only failures count against an address, because behind a NAT or a proxy every machine shares one.
      if (strangers.allow(sourceOf(request))) throw error;
      throw tooMany("without a valid token from this address");
    }
    // By allocation and credential, so that neither a server's last owner nor someone who only knows its UUID
    // can use up the share of the machine that has the token.
    const { server, allocation, credential } = caller;
    const share = `${credential.kind === "token" ? credential.uid : `${credential.kind}/${server}`}/${allocation}`;
    if (!machines.allow(`${share}/${request.method}`)) throw tooMany("for this machine");
    return { ...caller, nic: valuesOf(request, "nic")[0] };
  };
}
