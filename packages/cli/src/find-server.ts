import { isIP } from "node:net";
import { type Server, servers } from "@ingot/api";
import type { Client } from "@ingot/kube";
import { macsOf, parseMac } from "@ingot/lifecycle";
import { summaryOf } from "@ingot/operations";
import { commandName } from "./command-name.ts";

export interface Found {
  server: Server;
  by: "name" | "serial number" | "MAC" | "UUID" | "hostname" | "address";
}

export class NoSuchServer extends Error {
  constructor(word: string) {
    super(
      `There is no Server "${word}", by name, serial number, MAC, hostname or address. List them with: ${commandName} servers`,
    );
  }
}

const namesShown = 5;

/** From any usual spelling: with colons, dashes, dots or nothing between the digits. */
export function macIn(word: string): string | undefined {
  // 192.168.100.101 has twelve digits too.
  if (isIP(word)) return undefined;
  return parseMac(word.replace(/[:.-]/g, "").replace(/..(?!$)/g, "$&:"));
}

function aliasesOf(server: Server): [alias: string | undefined, by: Found["by"]][] {
  const { serialNumber, uuid } = server.spec.hardware?.system ?? {};
  return [
    [serialNumber, "serial number"],
    [uuid, "UUID"],
    ...macsOf(server).map((mac): [string, "MAC"] => [mac, "MAC"]),
    [server.spec.hostname, "hostname"],
    ...summaryOf(server).addresses.map((address): [string, "address"] => [address.replace(/\/\d+$/, ""), "address"]),
  ];
}

function indexOf(all: readonly Server[]): Map<string, Found[]> {
  const entries = all.flatMap((server) => aliasesOf(server).map(([alias = "", by]) => ({ alias, server, by })));
  return Map.groupBy(entries, ({ alias }) => alias.trim().toLowerCase());
}

/** Finds Servers by what people know of them. It lists the fleet at most once, and only for a word that is no name. */
export function serverFinder(kube: Client): (word: string) => Promise<Found> {
  let index: Promise<Map<string, Found[]>> | undefined;
  return async (word) => {
    const key = word.toLowerCase();
    // A name comes first, so no machine can take another's place by reporting that as its hostname.
    const named = /^[a-z\d][a-z\d.-]*$/.test(key) ? await kube.get(servers, key) : undefined;
    if (named) return { server: named, by: "name" };

    const aliases = await (index ??= kube.list(servers).then(indexOf));
    const matches = [key, macIn(key)].flatMap((alias) => (alias ? (aliases.get(alias) ?? []) : []));
    const [first] = matches;
    if (!first) throw new NoSuchServer(word);
    const names = [...new Set(matches.map(({ server }) => server.metadata.name))];
    if (names.length === 1) return first;
    const some = `${names.slice(0, namesShown).join(", ")}${names.length > namesShown ? " and more" : ""}`;
    throw new Error(`"${word}" could mean ${names.length} Servers: ${some}. Give the name of one.`);
  };
}

export async function findServer(kube: Client, word: string): Promise<Server> {
  return (await serverFinder(kube)(word)).server;
}
