import { Code, ConnectError, type HandlerContext } from "@connectrpc/connect";
import type { Server } from "@ingot/api";
import { tokenLifetimes } from "@ingot/fleet";
import { isAttested, isCurrentSession, type Machine } from "@ingot/lifecycle";
import { signToken, TokenError, verifyToken, type VerifiedClaims } from "@ingot/pki/tokens";
import { RateLimiter } from "@ingot/service";
import type { Context } from "./context.ts";
import { withFreshMachine } from "./fresh-machine.ts";

export type Session = VerifiedClaims<"session">;
export type BootToken = VerifiedClaims<"boot">;

export const callsPerMachine = { perSecond: 20, burst: 100, maxKeys: 50_000 };

export const bearerOf = (headers: Headers): string | undefined =>
  /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];

/** Checks a call's token, and holds each machine to its rate. */
export class Gate {
  readonly #context: Context;
  readonly #limiter = new RateLimiter(callsPerMachine);

  constructor(context: Context) {
    this.#context = context;
  }

  boot(call: HandlerContext): BootToken {
    const claims = this.#verify(call, "boot");
    this.#limit(`${claims.uuid}/${claims.mac}`);
    return claims;
  }

  session(call: HandlerContext): Session {
    const claims = this.#verify(call, "session");
    this.#limit(claims.server);
    return claims;
  }

  #verify<P extends "boot" | "session">(call: HandlerContext, purpose: P): VerifiedClaims<P> {
    const token = bearerOf(call.requestHeader);
    if (!token)
      throw new ConnectError(`Send the ${purpose} token as "authorization: Bearer TOKEN".`, Code.Unauthenticated);
    try {
      return verifyToken(this.#context.keys.current().ring, token, purpose);
    } catch (error) {
      throw error instanceof TokenError ? new ConnectError(error.message, Code.Unauthenticated) : error;
    }
  }

  #limit(machine: string): void {
    if (this.#limiter.allow(machine)) return;
    const message = `This machine has made more than ${callsPerMachine.perSecond} calls a second. Slow down.`;
    throw new ConnectError(message, Code.ResourceExhausted);
  }
}

export function sessionToken({ keys }: Context, { metadata }: Server, allocation: string, attested?: string): string {
  const claims = { purpose: "session", server: metadata.name, uid: metadata.uid, allocation, attested } as const;
  return signToken(keys.current().ring, claims, tokenLifetimes.session);
}

export function isSubject(machine: Machine | undefined, session: Session): machine is Machine {
  return machine?.server.metadata.uid === session.uid;
}

export function serverGone(session: Session): ConnectError {
  return new ConnectError(`Server ${session.server} no longer exists. Register again.`, Code.NotFound);
}

/** Whether the token, whichever sort it is, speaks for the machine as it is now. */
export function speaksFor(
  machine: Machine,
  { allocation, attested }: Pick<Session, "allocation" | "attested">,
): boolean {
  return isCurrentSession(machine, allocation) && isAttested(machine, attested);
}

/** Acts on an uncached read of the session's machine, if the session still speaks for it. */
export function withMachine<T>(context: Context, session: Session, act: (machine: Machine) => Promise<T>): Promise<T> {
  return withUnprovenMachine(context, session, (machine) => {
    if (isAttested(machine, session.attested)) return act(machine);
    throw new ConnectError(
      "This machine must be attested first. Follow the order to prove it.",
      Code.FailedPrecondition,
    );
  });
}

/** The same for the calls by which a session becomes attested. */
export function withUnprovenMachine<T>(
  context: Context,
  session: Session,
  act: (machine: Machine) => Promise<T>,
): Promise<T> {
  return withFreshMachine(context, session.server, (machine) => {
    if (!isSubject(machine, session)) throw serverGone(session);
    if (!isCurrentSession(machine, session.allocation)) {
      throw new ConnectError(
        "The server has been handed out since this agent booted. Reboot.",
        Code.FailedPrecondition,
      );
    }
    return act(machine);
  });
}
