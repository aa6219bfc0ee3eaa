import type { Ask } from "./ask.ts";

/** What an address is to one client. */
export type Standing =
  /** Its reservation or its lease. */
  | "own"
  /** In a pool, and nobody else's. */
  | "free"
  /** It was given this address, and may keep it no longer. */
  | "withdrawn"
  | "taken"
  /** On the network, but not this server's to give. */
  | "unmanaged"
  | "elsewhere";

export type Choice =
  | { address: string }
  | { lack: "not-reserved" | "reservation-taken" | "pool-full" | "api-server-down" | "rate-limited" };

/** One network, as it looks for one client. A client is its MAC: firmware, iPXE and Linux each send another client id. */
export interface Scope {
  /** With pools this is the network's only server. Without, another may serve whoever has no reservation. */
  hasPools: boolean;
  /** False while the server cannot tell what its peers have leased. */
  isCurrent: boolean;
  /** Whether any address stands as the client's own. */
  hasOwn: boolean;
  standing(address: string): Standing;
  /** The address to offer. It is the same on every replica, as far as they know the same. */
  choose(wish: string): Choice;
}

type Silence = "other-server" | "no-record" | Extract<Choice, { lack: string }>["lack"];

export type LeaseDecision =
  /** An "ack" may be sent only once the address is bound to the client. */
  | { kind: "offer" | "ack" | "inform" | "release" | "decline"; address: string }
  | { kind: "nak"; why: string }
  | { kind: "ignore"; reason: Silence };

const ignore = (reason: Silence): LeaseDecision => ({ kind: "ignore", reason });

const refusals: Record<Exclude<Standing, "own">, string> = {
  free: "this interface has another address",
  withdrawn: "the address is no longer given out",
  taken: "the address is in use",
  unmanaged: "the address is in no pool",
  elsewhere: "the address is of another network",
};

/** Decides what a DHCP server says to one message (RFC 2131, section 4.3). */
export function decideLease(ask: Ask, scope: Scope): LeaseDecision {
  const { kind, address } = ask;
  if (kind === "discover") {
    const choice = scope.choose(address);
    return "lack" in choice ? ignore(choice.lack) : { kind: "offer", address: choice.address };
  }
  if (ask.isForAnotherServer) return ignore("other-server");
  const standing = scope.standing(address);
  switch (kind) {
    case "inform":
      return scope.hasPools || scope.hasOwn ? { kind, address } : ignore("not-reserved");
    case "release":
    case "decline":
      // Otherwise anyone could empty the pool, or end another's lease, without even knowing its MAC.
      return standing === "own" || standing === "withdrawn" ? { kind, address } : ignore("no-record");
    default:
      return decideRequest(ask, standing, scope);
  }
}

function decideRequest({ kind, address }: Ask, standing: Standing, scope: Scope): LeaseDecision {
  if (standing === "own") return { kind: "ack", address };
  const isKnown = scope.hasOwn || standing === "withdrawn";
  if (!isKnown && !scope.hasPools) return ignore("not-reserved");
  // Another replica may have bound it, and a wrong NAK takes a running machine off the network.
  if (!scope.isCurrent && standing !== "elsewhere") return ignore("api-server-down");

  // A client that renews what nobody has keeps it: its record was deleted, or it comes from the server before this one.
  if (!isKnown && standing === "free" && kind !== "reboot") return { kind: "ack", address };
  const isForAnyServer = kind === "reboot" || kind === "rebind";
  if (!isKnown && isForAnyServer && (standing === "free" || standing === "unmanaged")) return ignore("no-record");
  return { kind: "nak", why: refusals[standing] };
}
