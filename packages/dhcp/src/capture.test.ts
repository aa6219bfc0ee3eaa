import { readFileSync } from "node:fs";
import { join } from "node:path";
import { publicData } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { decodeDhcp } from "./codec.ts";
import { messageTypeOf, textOption } from "./message.ts";
import { decideProxyReply } from "./proxy.ts";
import { replyAddress } from "./reply-address.ts";
import { udpDatagrams } from "./testing/pcap.ts";

const dir = publicData("captures");
const withData = dir ? test : test.skip;

function exchange() {
  return udpDatagrams(readFileSync(join(dir!, "bios-proxy-dhcp.pcap")))
    .filter(({ destinationPort }) => destinationPort !== 69)
    .map((datagram) => ({ ...datagram, message: decodeDhcp(datagram.payload) }));
}

withData("a real BIOS machine's exchange parses", () => {
  const packets = exchange();
  expect(
    packets.map(({ destinationPort, message }) => [
      destinationPort,
      messageTypeOf(message),
      message.yiaddr,
      message.file,
      textOption(message, 60),
    ]),
  ).toEqual([
    [67, 1, "0.0.0.0", "", "PXEClient:Arch:00000:UNDI:002001"],
    [68, 2, "0.0.0.0", "", "PXEClient"],
    [68, 2, "192.168.16.12", "", undefined],
    [67, 3, "0.0.0.0", "", "PXEClient:Arch:00000:UNDI:002001"],
    [68, 5, "192.168.16.12", "", undefined],
    [4011, 3, "0.0.0.0", "", "PXEClient:Arch:00000:UNDI:002001"],
    [4011, 5, "192.168.16.12", "boot", "PXEClient"],
  ]);
  expect(new Set(packets.map(({ message }) => `${message.xid.toString(16)} ${message.chaddr}`)).size).toBe(1);
  expect([...packets[0].message.options.keys()]).toEqual([53, 55, 57, 97, 93, 94, 60]);
});

withData("the proxy answers the packets that the recorded proxy answered, in the same terms", () => {
  const packets = exchange();
  const offer = { serverAddress: "192.168.16.10", scriptUrl: "", programs: { bios: { tftpName: "boot", url: "" } } };
  const answers = packets.flatMap(({ message, source, destinationPort: port }) => {
    const role = port === 4011 ? "pxe" : "dhcp";
    const decision = decideProxyReply(message, role, offer);
    return decision.kind === "reply" ? [{ ...decision, to: replyAddress(message, source, { role, port }) }] : [];
  });

  expect(answers.map(({ to }) => to)).toEqual([
    { address: "255.255.255.255", port: 68 },
    { address: "192.168.16.12", port: 4011 },
  ]);
  for (const code of [53, 54, 60, 97]) {
    expect(answers[0].reply.options.get(code)).toEqual(packets[1].message.options.get(code));
  }
  for (const code of [43, 53, 54, 60, 97]) {
    expect(answers[1].reply.options.get(code)).toEqual(packets[6].message.options.get(code));
  }
});
