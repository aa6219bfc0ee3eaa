import { createHash } from "node:crypto";

/** What tells one of the known Servers from the others. It follows from the index alone, in every run. */
export interface KnownServer {
  /** Also the Server's name. */
  uuid: string;
  /** The first is the boot NIC's. */
  macs: [string, string];
  /** What its agent reported. Nothing listens there. */
  address: string;
  /** An IPMI BMC. The Server's status says that the machine is off. */
  bmc: { host: string; port: number; user: string; pass: string };
}

/** As many as the loopback ranges below have room for. */
export const MOST_KNOWN = 1_000_000;

export const digestOf = (index: number, part: string): string =>
  createHash("sha256").update(`${index} ${part}`).digest("hex");

export const uuidOf = (index: number, part: string): string =>
  digestOf(index, part).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");

const macOf = (index: number, nic: number): string =>
  `020${nic}${index.toString(16).padStart(8, "0")}`.replace(/..(?!$)/g, "$&:");

const loopback = (range: number, index: number): string =>
  `127.${range + Math.floor(index / 250 / 256)}.${Math.floor(index / 250) % 256}.${1 + (index % 250)}`;

export function knownServer(index: number): KnownServer {
  return {
    uuid: uuidOf(index, "uuid"),
    macs: [macOf(index, 0), macOf(index, 1)],
    address: loopback(160, index),
    bmc: { host: loopback(128, index), port: 6230, user: "ingot", pass: digestOf(index, "pass").slice(0, 16) },
  };
}
