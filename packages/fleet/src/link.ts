import { createHmac, timingSafeEqual } from "node:crypto";
import { secretText, type Secret } from "@ingot/kube";
import { flag, type Service } from "@ingot/service";
import { watchSecret, type WatchedSecret } from "./keys.ts";

/** In Ingot's namespace. link-service writes it, so that the others need not see its WireGuard key. */
export const linkSecret = {
  name: "ingot-link",
  joinKey: "join-key",
  api: "api",
  events: "events",
  logs: "logs",
} as const;

/** What a Talos node is told about SideroLink. Each address is host:port, with an IPv6 host in brackets. */
export interface Link {
  joinKey: string;
  api: string;
  events: string;
  logs: string;
}

export const siderolinkFlag = flag.boolean({
  description: "Tell Talos machines to connect to link-service, which must be running.",
  default: false,
});

export function watchLink(service: Pick<Service, "kube" | "flags" | "log">): WatchedSecret<Link> {
  const parse = (secret: Secret): Link => {
    const read = (field: keyof Link): string => {
      const value = secretText(secret, linkSecret[field]);
      if (!value) throw new Error(`Its key ${linkSecret[field]} is missing.`);
      return value;
    };
    return { joinKey: read("joinKey"), api: read("api"), events: read("events"), logs: read("logs") };
  };
  return watchSecret(service, linkSecret.name, parse, "link-service");
}

/**
 * Talos keeps this in its config and shows it at every boot, for years. So it has no expiry, names no UID, which a
 * move would change, and is not signed by the token keys, which rotate. It ends with the allocation.
 */
export function joinToken(joinKey: string, server: string, allocation: string): string {
  const proof = createHmac("sha256", joinKey)
    .update(JSON.stringify([server, allocation]))
    .digest();
  return `${server}.${proof.subarray(0, 24).toString("base64url")}`;
}

/** The Server that a join token claims to be for. That proves nothing until `isJoinToken` agrees. */
export function serverInJoinToken(token: string): string {
  return token.slice(0, Math.max(token.lastIndexOf("."), 0));
}

export function isJoinToken(token: string, joinKey: string, server: string, allocation: string): boolean {
  const [given, expected] = [Buffer.from(token), Buffer.from(joinToken(joinKey, server, allocation))];
  return given.length === expected.length && timingSafeEqual(given, expected);
}

/** For the kernel argument `siderolink.api`, and SideroLinkConfig's `apiUrl`. */
export function linkApiUrl({ joinKey, api }: Link, server: string, allocation: string): string {
  return `grpc://${api}?jointoken=${joinToken(joinKey, server, allocation)}`;
}
