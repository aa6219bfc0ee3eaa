import { describe, expect, test } from "@jest/globals";
import { eventually } from "@ingot/local-cluster";
import * as fc from "fast-check";
import { wipeOrder } from "../testing/agent-api.ts";
import { createRig, NIC } from "../testing/rig.ts";
import { parseLldp } from "./lldp.ts";
import { Port } from "./port.ts";

type Bytes = string | number[];

function tlv(type: number, ...parts: Bytes[]): Buffer {
  const value = Buffer.concat(parts.map((part) => Buffer.from(part as string)));
  return Buffer.concat([Buffer.from(Uint16Array.of((type << 9) | value.length).buffer).swap16(), value]);
}
const frame = (tlvs: Buffer[], source = "0a0000000001") =>
  Buffer.concat([Buffer.from(`0180c200000e${source}88cc`, "hex"), ...tlvs]);
const [chassis, port, ttl] = [tlv(1, [4, 10, 0, 0, 0, 0, 1]), tlv(2, [5], "xe-0/0/1"), tlv(3, [0, 120])];
const from = (name: string, source?: string) => frame([tlv(1, [7], name), port, ttl, tlv(5, name)], source);

describe("the parser", () => {
  test("reads a switch's frame, past what it does not know and up to the end marker", () => {
    const others = [tlv(6, "x".repeat(300)), tlv(127, [0, 0x12, 0x0f, 1, 0, 9]), tlv(127, [0, 0x80, 0xc2, 1, 0, 40])];
    const named = [tlv(4, "to node 7"), tlv(5, "leaf-1\0"), tlv(7, [0, 0x14, 0, 0x04]), tlv(0), Buffer.of(255, 255)];
    expect(parseLldp(frame([chassis, port, ttl, ...others, ...named]))).toEqual({
      neighbor: {
        chassisId: "0a:00:00:00:00:01",
        systemName: "leaf-1",
        portId: "xe-0/0/1",
        portDescription: "to node 7",
        vlan: 40,
      },
      ...{ sourceMac: "0a:00:00:00:00:01", ttlSeconds: 120, isSwitch: true },
    });
  });

  test.each([
    ["a MAC that happens to be letters", [3, 65, 66, 67, 68, 69, 70], "41:42:43:44:45:46"],
    ["an IPv4 address", [4, 1, 192, 0, 2, 1], "192.0.2.1"],
    ["bytes in place of text", [7, 0, 27, 255], "00:1b:ff"],
  ])("shows an identifier that is %s", (_, value, portId) => {
    expect(parseLldp(frame([chassis, tlv(2, value), ttl]))?.neighbor.portId).toBe(portId);
  });

  test.each([
    ["without a time to live", frame([chassis, port])],
    ["out of order", frame([port, chassis, ttl])],
    ["with an empty identifier", frame([tlv(1, [4]), port, ttl])],
    ["cut short", from("leaf").subarray(0, -1)],
    ["of another protocol", from("leaf").fill(0x08, 12, 13)],
  ])("refuses a frame %s", (_, bytes) => {
    expect(parseLldp(bytes)).toBeUndefined();
  });

  test("gives nothing, or short and printable text, whatever a frame holds", async () => {
    const bytes = fc.array(fc.nat(255), { maxLength: 500, size: "max" });
    const tlvs = fc.array(fc.tuple(fc.constantFrom(0, 4, 5, 7, 127), bytes), { maxLength: 4 });
    const isTame = fc.property(bytes, bytes, tlvs, fc.nat(3000), (chassisId, portId, rest, length) => {
      const whole = frame([tlv(1, chassisId), tlv(2, portId), ttl, ...rest.map(([type, value]) => tlv(type, value))]);
      const { vlan = 0, ...texts } = parseLldp(whole.subarray(0, length))?.neighbor ?? {};
      return (
        vlan <= 4094 &&
        Object.values<string>(texts).every((text) => text.length <= 64 && /^[^\p{Cc}\p{Cs}]*$/u.test(text))
      );
    });
    await fc.assert(isTame, { seed: 5, numRuns: 300 });
  });
});

describe("a port", () => {
  const heard = (name: string, changes = {}) => ({ ...parseLldp(from(name))!, ...changes });
  const server = heard("a-server", { isSwitch: false });

  test.each([
    ["keeps one of two neighbours who take turns", [heard("b"), heard("a"), heard("b")], 30, "a"],
    ["takes a new neighbour once the old one's time is up", [heard("a"), heard("b")], 121, "b"],
    ["prefers a switch to a server, even a quiet one", [heard("z"), server], 121, "z"],
    ["keeps a switch that says goodbye", [heard("b"), heard("a", { ttlSeconds: 0 })], 121, "b"],
  ])("%s", (_, advertisements, everySeconds, expected) => {
    const subject = new Port(600_000);
    advertisements.forEach((each, turn) => subject.hear(each, turn * everySeconds * 1000));
    expect(subject.neighbor?.systemName).toBe(expected);
  });

  test("outlasts a link that bounces, but not one that stays away", () => {
    const subject = new Port(1000);
    subject.seeLink(25_000, 0);
    subject.hear(heard("a"), 0);
    subject.seeLink(0, 999);
    expect([subject.speedMbps, subject.neighbor?.systemName]).toEqual([25_000, "a"]);
    subject.seeLink(0, 1000);
    expect([subject.speedMbps, subject.neighbor]).toEqual([0, undefined]);
  });
});

describe("the agent", () => {
  const second = { ...NIC, index: 3, mac: "02:00:00:00:00:02" };

  test("registers at once, reports both switches in one call, and then holds back a neighbour that keeps changing", async () => {
    await using rig = await createRig();
    let looks = 0;
    let frames = (): { index: number; frame: Buffer }[] => [
      { index: 3, frame: from("its own firmware", "020000000002") },
    ];
    const afterSomeLooks = (until = looks + 10) => eventually(() => expect(looks).toBeGreaterThan(until));
    rig.host.interfaces = async () => [NIC, second].map((nic) => ({ ...nic, speedMbps: 1000 }));
    rig.host.lldpFrames = async () => (looks++, frames());
    void rig.start({ lldpMs: 600_000 });
    await eventually(() => expect(rig.api.requests("watchOrders")).toHaveLength(1));

    frames = () => [{ index: 2, frame: from("a") }];
    await afterSomeLooks();
    expect(rig.api.requests("reportLinks")).toEqual([]);

    frames = () => [{ index: 3, frame: from("b") }];
    await eventually(() => expect(rig.api.requests("reportLinks")).toHaveLength(1));
    frames = () => [{ index: 3, frame: from(`a${1e9 - looks}`) }];
    await afterSomeLooks();
    expect(rig.api.requests("reportLinks")).toMatchObject([
      { complete: false, links: ["a", "b"].map((systemName) => ({ speedMbps: 1000, neighbor: { systemName } })) },
    ]);
  });

  test("wipes although no switch ever speaks, after the wait that its command line gives", async () => {
    await using rig = await createRig();
    const commandLine = `${await rig.host.commandLine()} ingot.lldp-wait=1`;
    rig.host.commandLine = async () => commandLine;
    rig.host.interfaces = async () => [{ ...NIC, speedMbps: 1000 }];
    rig.api.send(wipeOrder());
    void rig.start({ lldpMs: 600_000 });
    await eventually(() => expect(rig.api.requests("reportWipe")).toHaveLength(1));
    expect(rig.api.requests("refreshInventory")[0]?.inventory?.links).toMatchObject([{ speedMbps: 1000 }]);
  });
});
