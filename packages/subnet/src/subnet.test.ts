import { BlockList } from "node:net";
import { annotationsFor } from "@ingot/lifecycle";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { addressesIn, AddressPlan, agentNetwork, contains, parseCidr, rangeOf } from "./index.ts";
import { subnetFaults, systemNetwork, toAddress, toNumber } from "./index.ts";

const range = (start: number, end: number) => ({ start: `10.0.0.${start}`, end: `10.0.0.${end}` });
const subnet = (name: string, spec: object = {}, creationTimestamp = "2030-01-01T00:00:00Z") => ({
  metadata: { name, creationTimestamp },
  spec: { cidr: "10.0.0.0/24", staticPools: [range(10, 19)], ...spec },
});
const [macA, macB] = ["52:54:00:00:00:0a", "52:54:00:00:00:0b"];
const reserving = (...pairs: [string, string][]) => ({
  dhcp: { reservations: pairs.map(([mac, address]) => ({ mac, address })) },
});

test("a network has the addresses that Node says it has", async () => {
  const property = fc.property(fc.ipV4(), fc.nat(32), fc.nat(32), (base, prefix, flipped) => {
    const theirs = new BlockList();
    theirs.addSubnet(base, prefix);
    const probe = toAddress(toNumber(base) ^ (2 ** flipped));
    expect(toAddress(toNumber(base))).toBe(base);
    expect(contains(parseCidr(`${base}/${prefix}`), toNumber(probe))).toBe(theirs.check(probe));
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});

test("a search goes through every range once, from any offset", () => {
  const found = [...addressesIn([range(1, 2), range(7, 8)].map(rangeOf), 7)];
  expect(found).toEqual(["10.0.0.8", "10.0.0.1", "10.0.0.2", "10.0.0.7"]);
});

test.each([
  [{ cidr: "10.0.0.0" }, "must be an IPv4 network"],
  [{ cidr: "10.0.0.0/31" }, "from /8 to /30"],
  [{ cidr: "10.0.0.5/24" }, "has host bits set. Write 10.0.0.0/24."],
  [{ staticPools: [] }, "hands out no address"],
  [{ router: "10.0.0.255" }, "spec.router (10.0.0.255) is not a host's address"],
  [{ staticPools: [{ start: "10.0.0.9", end: "10.0.1.9" }] }, "[0] (10.0.0.9-10.0.1.9) is not inside 10.0.0.0/24"],
  [{ staticPools: [range(100, 20)] }, "runs backwards"],
  [{ staticPools: [range(0, 9)] }, "holds the network's own address 10.0.0.0"],
  [{ staticPools: [range(9, 255)] }, "holds the broadcast address 10.0.0.255"],
  [{ router: "10.0.0.19" }, "holds the router's address 10.0.0.19"],
  [{ dhcp: { pools: [range(19, 30)] } }, "spec.staticPools[0] (10.0.0.10-10.0.0.19) overlaps spec.dhcp.pools[0]"],
  [{ dhcp: { pools: [range(30, 50), range(40, 41)] } }, "pools[1] (10.0.0.40-10.0.0.41) overlaps spec.dhcp.pools[0]"],
  [reserving([macA, "10.0.1.1"]), "reservations[0] (10.0.1.1) is not inside"],
  [reserving([macA, "10.0.0.10"]), "reservations[0] (10.0.0.10) overlaps spec.staticPools[0]"],
  [reserving([macA, "10.0.0.2"], ["52-54-00-00-00-0A", "10.0.0.3"]), `[1] has the MAC ${macA} of reservations[0]`],
  [reserving([macA, "10.0.0.2"], [macB, "10.0.0.2"]), "[1] has the address 10.0.0.2 of reservations[0]"],
])("%j has one fault", (spec, fault) => {
  expect(subnetFaults(subnet("a", spec))).toEqual([expect.stringContaining(fault)]);
});

test("ranges may touch, and a reservation may lie in a DHCP pool", () => {
  const dhcp = { pools: [range(2, 9), range(20, 254)], ...reserving([macA, "10.0.0.20"]).dhcp };
  expect(
    subnetFaults(subnet("a", { router: "10.0.0.1", dhcp }), [subnet("a"), subnet("b", { cidr: "10.0.1.0/24" })]),
  ).toEqual([]);
});

test("of Subnets that overlap, the oldest sound one is in use, in whatever order they come", () => {
  const all = [
    subnet("faulty", { staticPools: [] }, "2029-01-01T00:00:00Z"),
    subnet("old"),
    subnet("a-young", { cidr: "10.0.0.0/16" }, "2031-01-01T00:00:00Z"),
  ];
  for (const plan of [new AddressPlan(all), new AddressPlan(all.toReversed())]) {
    expect([plan.at("10.0.0.1")?.name, plan.at("10.0.1.1")]).toEqual(["old", undefined]);
    expect(plan.faults.get("a-young")).toEqual([expect.stringContaining("overlaps Subnet old (10.0.0.0/24)")]);
  }
});

const plan = new AddressPlan([subnet("a", { router: "10.0.0.1", ...reserving([macB, "10.0.0.2"]) })]);
const claimed = { subnet: "a", address: "10.0.0.10/24" };
const holder = { server: "u", allocation: "a", owner: "n/c", disks: 1, since: "2030-01-01T00:00:00Z", restarts: 0 };
const server = (boot?: object, network?: object) => ({
  metadata: { uid: "u", annotations: annotationsFor({ holder: { ...holder, network } }) },
  spec: { boot, hardware: { network: { interfaces: [{ mac: macA }, { mac: macB, addresses: ["10.0.0.77/24"] }] } } },
});
const reserved = { subnet: "a", mac: macB, address: "10.0.0.2/24", router: "10.0.0.1" };
const own = { address: "10.9.0.2/24", router: "10.9.0.1" };

test.each([
  ["a machine that asks DHCP is told nothing, reservation or not", undefined, {}],
  ["virtual media takes the reservation of any MAC", { method: "virtualMedia" }, reserved],
  ["but not another's than the boot interface's", { method: "virtualMedia", mac: macA }, { mac: macA }],
  ["the Server's own address beats a reservation", { method: "virtualMedia", ...own }, own],
])("%s", (_, boot, network) => expect(agentNetwork(server(boot), plan)).toEqual(network));

test("a claim's address is for its system, on the Server's interface and VLAN, and not for the agent", () => {
  const both = server({ ...own, mac: macA.toUpperCase(), vlan: 7 }, claimed);
  expect(systemNetwork(both, plan, macB)).toEqual({ ...claimed, mac: macA, vlan: 7 });
  expect(agentNetwork(both, plan)).toEqual({ ...own, mac: macA, vlan: 7 });
  const plain = server(undefined, claimed);
  expect([systemNetwork(plain, plan, macA).mac, systemNetwork(plain, plan).mac]).toEqual([macA, macB]);
});
