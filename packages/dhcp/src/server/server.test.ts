import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { decodeDhcp, encodeDhcp } from "../codec.ts";
import { type DhcpMessage, dhcpMessage, textOption } from "../message.ts";
import { leaseReplyAddress } from "../reply-address.ts";
import { type Ask, askOf } from "./ask.ts";
import { decideLease, type Scope, type Standing } from "./decide.ts";
import { leaseReply, nakReply } from "./reply.ts";

type Options = Record<number, string | number[]>;

const us = "10.0.0.1";
const address = "10.0.0.50";
const bytes = [10, 0, 0, 50];

function request(options: Options, fields: Partial<DhcpMessage> = {}): DhcpMessage {
  const entries = Object.entries(options).map(([code, value]): [number, Buffer] => [Number(code), Buffer.from(value)]);
  return dhcpMessage({ xid: 42, chaddr: "52:54:00:00:00:01", options: new Map(entries), ...fields });
}

describe("what a client asks", () => {
  const giaddr = "10.9.0.1";
  test.each<[string, Options, Partial<DhcpMessage>, boolean, string | undefined]>([
    ["a broadcast DISCOVER", { 53: [1] }, {}, true, "discover 0.0.0.0 on the interface"],
    ["a relayed one", { 53: [1], 50: bytes }, { giaddr }, false, `discover ${address} on ${giaddr}`],
    ["link selection", { 53: [1], 82: [5, 4, 10, 8, 0, 0] }, { giaddr }, false, "discover 0.0.0.0 on 10.8.0.0"],
    ["that without a relay", { 53: [1], 82: [5, 4, 10, 8, 0, 0] }, {}, true, "discover 0.0.0.0 on the interface"],
    ["a choice", { 53: [3], 50: bytes, 54: [10, 0, 0, 1] }, {}, true, `select ${address} on the interface`],
    ["a reboot", { 53: [3], 50: bytes }, {}, true, `reboot ${address} on the interface`],
    ["a renewal", { 53: [3] }, { ciaddr: address }, false, `renew ${address} on ${address}`],
    [
      "one with 50 and 54",
      { 53: [3], 50: bytes, 54: bytes },
      { ciaddr: address },
      false,
      `renew ${address} on ${address}`,
    ],
    ["a rebinding", { 53: [3] }, { ciaddr: address }, true, `rebind ${address} on the interface`],
    ["a relayed rebinding", { 53: [3] }, { ciaddr: address, giaddr }, false, `rebind ${address} on ${giaddr}`],
    ["a DECLINE", { 53: [4], 50: bytes }, {}, true, `decline ${address} on ${address}`],
    ["a RELEASE", { 53: [7] }, { ciaddr: address }, false, `release ${address} on ${address}`],
    ["an INFORM", { 53: [8] }, { ciaddr: address }, true, `inform ${address} on ${address}`],
    ["a REQUEST for nothing", { 53: [3], 50: [10] }, {}, true, undefined],
    ["BOOTP", {}, {}, true, undefined],
    ["InfiniBand", { 53: [1] }, { htype: 32 }, true, undefined],
    ["a reply", { 53: [1] }, { op: "reply" }, true, undefined],
  ])("%s", (_, options, fields, wasBroadcast, expected) => {
    const ask = askOf(request(options, fields), us, wasBroadcast);
    expect(ask && `${ask.kind} ${ask.address} on ${ask.network ?? "the interface"}`).toBe(expected);
  });

  test("a relay may stand in for the server", () => {
    const chosen = { 53: [3], 50: bytes, 54: [10, 9, 0, 1] };
    const ask = (options: Options) => askOf(request(options, { giaddr }), us, false);
    expect(ask(chosen)).toMatchObject({ serverId: us, isForAnotherServer: true });
    expect(ask({ ...chosen, 82: [11, 4, 10, 9, 0, 1] })).toMatchObject({ serverId: giaddr, isForAnotherServer: false });
  });
});

describe("the decision", () => {
  function decide(kind: Ask["kind"], standing: Standing, more: Partial<Scope & Ask> = {}): string {
    const decision = decideLease(
      { kind, address, network: undefined, serverId: us, isForAnotherServer: false, ...more },
      {
        ...{ hasPools: true, isCurrent: true, hasOwn: standing === "own" },
        ...{ standing: () => standing, choose: () => ({ address }), ...more },
      },
    );
    return decision.kind === "ignore" ? "-" : decision.kind;
  }
  const standings = ["own", "free", "withdrawn", "taken", "unmanaged", "elsewhere"] as const;

  test.each<[Ask["kind"], string, Partial<Scope & Ask>, string]>([
    ["discover", "", {}, "offer offer offer offer offer offer"],
    ["discover", "on a full pool", { choose: () => ({ lack: "pool-full" }) }, "- - - - - -"],
    ["select", "", {}, "ack ack nak nak nak nak"],
    ["select", "of another server", { isForAnotherServer: true }, "- - - - - -"],
    ["select", "of a second address", { hasOwn: true }, "ack nak nak nak nak nak"],
    ["reboot", "", {}, "ack - nak nak - nak"],
    ["reboot", "of a client with another address", { hasOwn: true }, "ack nak nak nak nak nak"],
    ["reboot", "beside the site's server", { hasPools: false }, "ack - nak - - -"],
    ["renew", "", {}, "ack ack nak nak nak nak"],
    ["renew", "without the API server", { isCurrent: false }, "ack - - - - nak"],
    ["rebind", "", {}, "ack ack nak nak - nak"],
    ["release", "", {}, "release - release - - -"],
    ["release", "to another server", { isForAnotherServer: true }, "- - - - - -"],
    ["decline", "", {}, "decline - decline - - -"],
    ["inform", "", {}, "inform inform inform inform inform inform"],
    ["inform", "beside the site's server", { hasPools: false }, "inform - - - - -"],
  ])(`%s %s, for an address that is ${standings.join(", ")}`, (kind, _, more, expected) => {
    expect(standings.map((standing) => decide(kind, standing, more)).join(" ")).toBe(expected);
  });
});

describe("the reply", () => {
  const url = "http://10.0.0.1:8081/tftp/snp.efi";
  const boot = {
    serverAddress: us,
    scriptUrl: "http://s/boot.ipxe",
    programs: { "uefi-x64": { tftpName: "snp.efi", url } },
  };
  const network = { netmask: "255.255.255.0", router: "10.0.0.254", dns: [us, address], ntp: [us], mtu: 9000 };
  const terms = { type: "ack", serverId: us, lease: { address, seconds: 800 }, network, boot } as const;
  const named = (domain: string, hostname: string) => ({ ...terms, network: { ...network, domain, hostname } });

  test("has the lease, every setting, and the relay's option last", () => {
    const fields = { giaddr: "10.9.0.1", flags: 0x8000 };
    const { reply } = leaseReply(request({ 53: [3], 61: "id", 82: [1, 1, 7] }, fields), named("lab", "n1"));
    expect(reply).toMatchObject({ ...fields, op: "reply", xid: 42, yiaddr: address, siaddr: "0.0.0.0", file: "" });
    expect([...reply.options].map(([code, value]) => `${code}=${value.toString("hex")}`).join(" ")).toBe(
      "53=05 54=0a000001 51=00000320 58=00000190 59=000002bc 1=ffffff00 3=0a0000fe 6=0a0000010a000032 " +
        "12=6e31 15=6c6162 26=2328 42=0a000001 61=6964 82=010107",
    );
  });

  test("to an INFORM has settings, and no address or lease time", () => {
    const { reply } = leaseReply(request({ 53: [8] }, { ciaddr: address }), { ...terms, lease: undefined });
    expect([reply.ciaddr, reply.yiaddr, ...reply.options.keys()]).toEqual([
      address,
      "0.0.0.0",
      53,
      54,
      1,
      3,
      6,
      26,
      42,
    ]);
  });

  test.each<[string, Options, string | undefined, string]>([
    ["PXE, without sending it to port 4011", { 93: [0, 7], 60: "PXEClient" }, undefined, "snp.efi"],
    ["HTTP boot", { 93: [0, 16] }, "HTTPClient", url],
    ["iPXE", { 93: [0, 7], 77: "iPXE" }, undefined, boot.scriptUrl],
  ])("names the file, in the header too, for %s", (_, options, vendorClass, file) => {
    const { reply } = leaseReply(request(options), terms);
    expect([textOption(reply, 60), textOption(reply, 67), reply.file, reply.siaddr]).toEqual([
      vendorClass,
      file,
      file,
      us,
    ]);
  });

  test("gives firmware that it has no program for an address all the same", () => {
    expect(leaseReply(request({ 93: [0, 6] }), terms).reply).toMatchObject({ yiaddr: address, file: "" });
  });

  test("fits in 576 bytes unless the client takes more", () => {
    const long = named("d".repeat(250), "h".repeat(60));
    const { reply } = leaseReply(request({ 93: [0, 16] }), long);
    expect(encodeDhcp(reply).length).toBeLessThanOrEqual(548);
    expect([15, 12, 67].map((code) => reply.options.has(code))).toEqual([false, true, true]);
    expect(leaseReply(request({ 57: [5, 220] }), long).reply.options.has(15)).toBe(true);
  });

  test("a NAK through a relay asks it to broadcast", () => {
    const nak = nakReply(request({ 53: [3] }, { giaddr: "10.9.0.1", ciaddr: address }), us, "why");
    expect(nak).toMatchObject({ flags: 0x8000, ciaddr: "0.0.0.0", yiaddr: "0.0.0.0" });
    expect([...nak.options.keys()]).toEqual([53, 54, 56]);
  });

  const rebind = request({ 53: [3] }, { ciaddr: address });
  test.each([
    ["an ACK to a rebinding goes to the client", leaseReply(rebind, terms).reply, "eth0", address],
    ["a NAK to it is broadcast", nakReply(rebind, us, "why"), "eth0", "255.255.255.255"],
    ["a NAK to a unicast renewal is not", nakReply(rebind, us, "why"), undefined, address],
  ])("%s", (_, reply, device, to) => {
    expect(leaseReplyAddress(reply, { address, port: 68, device }, 67)).toEqual({ address: to, port: 68 });
  });

  test("to any options is a message that parses", async () => {
    const code = fc.constantFrom(50, 53, 54, 57, 61, 77, 82, 93, 97);
    const value = fc.array(fc.oneof(fc.nat(11), fc.nat(255)), { maxLength: 300 });
    await fc.assert(
      fc.property(fc.array(fc.tuple(code, value)), (options) => {
        const message = request({ 53: [1], ...Object.fromEntries(options) }, { giaddr: "10.9.0.1" });
        const serverId = askOf(message, us, false)?.serverId ?? us;
        expect(decodeDhcp(encodeDhcp(leaseReply(message, { ...terms, serverId }).reply)).yiaddr).toBe(address);
      }),
      { seed: 2131, numRuns: 200 },
    );
  });
});
