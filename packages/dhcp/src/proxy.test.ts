import { describe, expect, test } from "@jest/globals";
import { type DhcpMessage, dhcpMessage, textOption } from "./message.ts";
import type { BootOffer } from "./boot-file.ts";
import { decideProxyReply, type ProxyPort } from "./proxy.ts";
import { replyAddress } from "./reply-address.ts";

const program = (name: string) => ({ tftpName: name, url: `http://10.0.0.1:8081/tftp/${name}` });
const offer: BootOffer = {
  serverAddress: "10.0.0.1",
  scriptUrl: "http://10.0.0.1:8081/boot.ipxe",
  programs: { bios: program("undionly.kpxe"), "uefi-x64": program("snp.efi"), "uefi-arm64": program("snp-arm64.efi") },
};
const uuid = Buffer.concat([Buffer.of(0), Buffer.alloc(16, 0xab)]);

type Options = Record<number, Buffer | string | number[] | undefined>;

function request(options: Options, fields: Partial<DhcpMessage> = {}): DhcpMessage {
  const all = Object.entries({ 53: [1], 60: "PXEClient", 93: [0, 7], 97: uuid, ...options } as Options);
  return dhcpMessage({
    xid: 42,
    chaddr: "52:54:00:00:00:01",
    options: new Map(all.flatMap(([code, value]) => (value ? [[Number(code), Buffer.from(value)]] : []))),
    ...fields,
  });
}

function reply(message: DhcpMessage, port: ProxyPort = "dhcp"): DhcpMessage {
  const decision = decideProxyReply(message, port, offer);
  if (decision.kind === "ignore") throw new Error(`Ignored: ${decision.reason}`);
  return decision.reply;
}

describe("the reply", () => {
  test.each([
    ["offers on port 67", "dhcp", 1, 2, "0.0.0.0"],
    ["acknowledges a request on port 4011", "pxe", 3, 5, "10.0.0.50"],
    ["acknowledges an inform on port 4011", "pxe", 8, 5, "10.0.0.50"],
  ] as const)("%s, in the header as well as the options, and assigns no address", (_, port, asked, type, ciaddr) => {
    expect(reply(request({ 53: [asked] }, { flags: 0x8000, ciaddr }), port)).toEqual(
      dhcpMessage({
        op: "reply",
        xid: 42,
        flags: 0x8000,
        chaddr: "52:54:00:00:00:01",
        ciaddr,
        siaddr: "10.0.0.1",
        file: "snp.efi",
        options: new Map([
          [53, Buffer.of(type)],
          [54, Buffer.of(10, 0, 0, 1)],
          [60, Buffer.from("PXEClient")],
          [97, uuid],
          [66, Buffer.from("10.0.0.1")],
          [67, Buffer.from("snp.efi")],
        ]),
      }),
    );
  });

  test.each<[string, Options, string, string]>([
    ["BIOS", { 93: [0, 0] }, "PXEClient", "undionly.kpxe"],
    ["x64 UEFI that says 9", { 93: [0, 9] }, "PXEClient", "snp.efi"],
    ["arm64 UEFI", { 93: [0, 11] }, "PXEClient", "snp-arm64.efi"],
    ["x64 HTTP boot", { 93: [0, 16], 60: "HTTPClient:Arch:00016" }, "HTTPClient", program("snp.efi").url],
    ["arm64 HTTP boot", { 93: [0, 19], 60: "HTTPClient:Arch:00019" }, "HTTPClient", program("snp-arm64.efi").url],
    ["the last known of several architectures", { 93: [0, 0, 0, 7, 0, 99] }, "PXEClient", "snp.efi"],
    ["a client with no UUID or vendor class", { 97: undefined, 60: undefined }, "PXEClient", "snp.efi"],
    ["another user class", { 77: "not iPXE" }, "PXEClient", "snp.efi"],
    ["iPXE with a bare user class", { 77: "iPXE" }, "PXEClient", offer.scriptUrl],
    ["iPXE with a closing NUL", { 77: "iPXE\0", 93: [0, 0] }, "PXEClient", offer.scriptUrl],
    ["iPXE in a counted list", { 77: "\x03lab\x04iPXE" }, "PXEClient", offer.scriptUrl],
    ["iPXE with a user class of its owner's", { 77: "lab", 175: [19, 1, 1] }, "PXEClient", offer.scriptUrl],
  ])("serves %s", (_, options, vendorClass, file) => {
    const answer = reply(request(options));
    expect([textOption(answer, 60), answer.file, textOption(answer, 67)]).toEqual([vendorClass, file, file]);
  });

  test("tells a BIOS ROM to load the named file", () => {
    expect(reply(request({ 93: [0, 0] })).options.get(43)).toEqual(Buffer.of(6, 1, 8, 255));
  });

  test("names the boot item that a client chose", () => {
    const item = [71, 4, 0x80, 0, 0, 0, 255];
    expect(reply(request({ 53: [3], 43: item }), "pxe").options.get(43)).toEqual(Buffer.from(item));
  });

  test("takes the architecture from the vendor class on port 4011", () => {
    expect(reply(request({ 53: [3], 93: undefined, 60: "PXEClient:Arch:00011" }), "pxe").file).toBe("snp-arm64.efi");
  });

  test.each([0, 0x8000])("keeps a relay's address and flags %i, and echoes its option last", (flags) => {
    const answer = reply(request({ 82: [1, 2, 7, 7], 61: [1, 2, 3] }, { giaddr: "10.9.0.1", flags }));
    expect(answer).toMatchObject({ giaddr: "10.9.0.1", flags });
    expect(answer.options.get(61)).toEqual(Buffer.of(1, 2, 3));
    expect([...answer.options].at(-1)).toEqual([82, Buffer.of(1, 2, 7, 7)]);
  });
});

describe("silence", () => {
  test.each<[string, DhcpMessage, ProxyPort, string]>([
    ["another server's reply", request({}, { op: "reply" }), "dhcp", "not-a-request"],
    ["a request for an address", request({ 53: [3], 54: [10, 0, 0, 1] }), "dhcp", "other-message-type"],
    ["plain BOOTP", request({ 53: undefined }), "dhcp", "other-message-type"],
    ["a release on port 4011", request({ 53: [7] }), "pxe", "other-message-type"],
    ["an operating system", request({ 93: undefined, 60: "udhcp" }), "dhcp", "not-a-boot-client"],
    ["half an architecture", request({ 93: [0] }), "dhcp", "not-a-boot-client"],
    ["a short UUID", request({ 97: [0, 1] }), "dhcp", "bad-client-uuid"],
    ["32-bit UEFI", request({ 93: [0, 6] }), "dhcp", "unknown-architecture"],
    ["32-bit UEFI HTTP boot", request({ 93: [0, 15] }), "dhcp", "unknown-architecture"],
    ["iPXE on 32-bit UEFI", request({ 93: [0, 6], 77: "iPXE" }), "dhcp", "unknown-architecture"],
  ])("meets %s", (_, message, port, reason) => {
    expect(decideProxyReply(message, port, offer)).toEqual({ kind: "ignore", reason });
  });

  test.each<Options>([{}, { 77: "iPXE" }])("meets a platform that has no program (%j)", (options) => {
    const decision = decideProxyReply(request(options), "dhcp", { ...offer, programs: { bios: program("x") } });
    expect(decision).toEqual({ kind: "ignore", reason: "architecture-not-offered" });
  });
});

describe("a reply's address", () => {
  const relayed = request({}, { giaddr: "10.9.0.1" });
  const ownPort = request({ 82: [19, 0] }, { giaddr: "10.9.0.1" });
  test.each<[string, DhcpMessage, string, ProxyPort, number, string]>([
    ["is broadcast for a client with no address", request({}), "0.0.0.0:68", "dhcp", 67, "255.255.255.255:68"],
    ["is the sender's if it has one", request({}), "10.0.0.50:40000", "dhcp", 67, "10.0.0.50:40000"],
    ["is the relay's, not its uplink's", relayed, "10.0.0.2:67", "dhcp", 67, "10.9.0.1:67"],
    ["is the relay's server port, whichever it sent from", relayed, "10.9.0.1:68", "dhcp", 67, "10.9.0.1:67"],
    ["is the relay's own port if it asks", ownPort, "10.0.0.2:5000", "dhcp", 67, "10.9.0.1:5000"],
    ["is the relay's own port away from port 67", relayed, "10.9.0.1:5000", "dhcp", 6767, "10.9.0.1:5000"],
    ["is the relay's server port when ours is translated", relayed, "10.0.0.2:67", "dhcp", 1067, "10.9.0.1:67"],
    ["is the client's on port 4011, despite giaddr", relayed, "10.9.0.50:4011", "pxe", 4011, "10.9.0.50:4011"],
  ])("%s", (_, message, from, role, port, expected) => {
    const [address, sourcePort] = from.split(":");
    const to = replyAddress(message, { address, port: Number(sourcePort) }, { role, port });
    expect(`${to.address}:${to.port}`).toBe(expected);
  });
});
