import { type KeyRing, TokenError, verifyToken } from "@ingot/pki/tokens";
import { RateLimiter } from "@ingot/service";
import type { Request } from "express";
import { Refusal } from "./refusal.ts";

/** Who is asking, by a genuine token. Whether that token is still current is for the Server's records to say. */
export interface Caller {
  server: string;
  uid: string;
  allocation: string;
  /** What the caller says its UUID is, if it does. */
  uuids: string[];
}

const limit = { perSecond: 5, burst: 50 };

function valuesOf(request: Request, name: string): string[] {
  // Empty means absent: a kernel argument ends in "uuid=", and not every system fills that in.
  const query = request.url.includes("?") ? request.url.slice(request.url.indexOf("?")) : "";
  return new URLSearchParams(query).getAll(name).filter(Boolean);
}

function identify(request: Request, ring: KeyRing): Caller {
  const bearer = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.slice(1) ?? [];
  const [token, other] = new Set([...valuesOf(request, "token"), ...bearer]);
  if (!token) {
    throw new Refusal(
      "TokenMissing",
      "This request has no token. Use the URL from the machine's kernel command line, " +
        'or send its token as "Authorization: Bearer TOKEN".',
    );
  }
  if (other) throw new Refusal("TokenInvalid", "This request has two different tokens. Send one.");
  try {
    const { server, uid, allocation } = verifyToken(ring, token, "config");
    return { server, uid, allocation, uuids: valuesOf(request, "uuid") };
  } catch (error) {
    throw error instanceof TokenError ? new Refusal("TokenInvalid", error.message) : error;
  }
}

/**
 * boot-service names the machine that it forwards for. Anyone else who sends the header gains a 401 in place of a 429,
 * and cannot use up another's share, because the peer is part of the key.
 */
function sourceOf(request: Request): string {
  return `${request.socket.remoteAddress ?? ""} ${request.get("x-forwarded-for")?.slice(0, 45) ?? ""}`;
}

/** Checks a request's token and rate, which costs no call to Kubernetes. */
export function gate(ring: () => KeyRing): (request: Request) => Caller {
  const strangers = new RateLimiter(limit);
  const machines = new RateLimiter(limit);
  const tooMany = (who: string): Refusal =>
    new Refusal(
      "RateLimited",
      `Too many requests ${who}: the limit is ${limit.perSecond} a second. Try again shortly.`,
    );

  return (request) => {
    let caller: Caller;
    try {
      caller = identify(request, ring());
    } catch (error) {
      // Only failures count against an address, because behind a NAT or a proxy every machine shares one.
      if (strangers.allow(sourceOf(request))) throw error;
      throw tooMany("without a valid token from this address");
    }
    // By allocation, so that a server's last owner cannot use up the next one's share with an old token.
    if (!machines.allow(`${caller.uid}/${caller.allocation}/${request.method}`)) throw tooMany("for this machine");
    return caller;
  };
}
