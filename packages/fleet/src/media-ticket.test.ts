import type { Environment, Server } from "@ingot/api";
import { newTokenKey } from "@ingot/pki/tokens";
import { expect, test } from "@jest/globals";
import type { BootKeys } from "./keys.ts";
import { mediaContent, type MediaContent } from "./media-content.ts";
import { issueTicket, parseTicket, redeemTicket } from "./media-ticket.ts";

const minutes = 60_000;
const issued = 1_800_000_000_000;
const [key, nextKey] = [newTokenKey(), newTokenKey()];
const keys: BootKeys = { ring: [key], pins: ["old"] };

const serverWith = (spec: Partial<Server["spec"]> = {}, uid = "u-1"): Server =>
  ({ metadata: { name: "rack-1", uid }, spec: { accepted: true, ...spec } }) as Server;
const server = serverWith();
const agent = (of = server, allocation = ""): MediaContent =>
  mediaContent(of, { kind: "agent", allocation }, undefined);
const installer = (of = server, generation = 1): MediaContent =>
  mediaContent(of, { kind: "environment", name: "default", allocation: "" }, {
    metadata: { uid: "e-1", generation },
  } as Environment);

interface Circumstances {
  issuedFor: MediaContent;
  content: MediaContent;
  keysNow: BootKeys;
  after: number;
}

function redeem(circumstances: Partial<Circumstances>): BootKeys | undefined {
  const { issuedFor = agent(), content = issuedFor, keysNow = keys, after = 0 } = circumstances;
  const ticket = parseTicket(issueTicket(keys, server, issuedFor, issued));
  if (!ticket) throw new Error("The name is no ticket.");
  return redeemTicket(keysNow, ticket, content, issued + after);
}

test("a name is short and plain, and stays the same for a repeated request", () => {
  expect(issueTicket(keys, server, agent(), issued)).toMatch(/^[\da-f]{52}\.iso$/);
  expect(issueTicket(keys, server, agent(), issued + minutes)).toBe(issueTicket(keys, server, agent(), issued));
});

test.each([
  ["to the end of its boot token", { after: 60 * minutes - 1 }],
  ["to the end of its config token", { issuedFor: installer(), after: 360 * minutes - 1 }],
  ["when a rotation adds a pin", { keysNow: { ring: [key, nextKey], pins: ["old", "new"] } }],
  ["when another key signs", { keysNow: { ring: [nextKey, key], pins: ["new", "old"] } }],
])("a ticket gives the keys of its time %s", (_, circumstances) => {
  expect(redeem(circumstances)).toEqual(keys);
});

test.each([
  ["its token has expired", { after: 60 * minutes }],
  ["its key is gone", { keysNow: { ...keys, ring: [nextKey] } }],
  ["its pin is gone", { keysNow: { ...keys, pins: ["new"] } }],
  ["the machine is due another boot", { content: installer() }],
  ["the allocation is another", { content: agent(server, "a-2") }],
  ["the Server is a copy", { content: agent(serverWith({}, "u-2")) }],
  ["spec.boot has changed", { content: agent(serverWith({ boot: { vlan: 7 } })) }],
  ["the Environment has changed", { issuedFor: installer(), content: installer(server, 2) }],
])("a ticket is void once %s", (_, circumstances) => {
  expect(redeem(circumstances)).toBeUndefined();
});

test("an installer is told the interface that the agent used, and the agent only one that was chosen", () => {
  const interfaces = [
    { mac: "52:54:00:00:00:01", addresses: ["fe80::1/64"] },
    { mac: "52:54:00:00:00:02", addresses: ["10.0.0.5/24"] },
  ];
  const macsFor = (of: Server): string[] => [agent(of), installer(of)].map(({ variables }) => variables.mac);
  const hardware = { network: { interfaces } };
  expect(macsFor(serverWith({ hardware }))).toEqual(["", "52:54:00:00:00:02"]);
  expect(macsFor(serverWith({ hardware, boot: { mac: "52-54-00-00-00-0A" } }))).toEqual(
    Array(2).fill("52:54:00:00:00:0a"),
  );
});
