import { expect, test } from "@jest/globals";
import { agentCommandLine, environmentCommandLine, KernelArgsError } from "./kernel-args.ts";
import { noVariables } from "./kernel-variables.ts";

const mac = "52:54:00:12:34:56";
const v4 = {
  mac,
  address: "10.0.0.5/22",
  router: "10.0.0.1",
  dns: ["10.0.0.2", "10.0.0.3", "10.0.0.4"],
  ntp: ["10.0.0.9"],
};
const v6 = { mac, address: "fd00::5/64", router: "fd00::1", dns: ["fd00::2"] };
const talos = "talos.platform=metal";
const bootif = "BOOTIF=01-52-54-00-12-34-56";

const line = (network: object, args: string[] = [], config?: object) =>
  environmentCommandLine({ args, hasInitrd: false, variables: noVariables, config, network });

test.each([
  ["nothing", {}, [], ""],
  ["an interface", { mac }, ["ip=dhcp"], `ip=dhcp ${bootif}`],
  ["an address", v4, [], `${bootif} ip=10.0.0.5::10.0.0.1:255.255.252.0:::none:10.0.0.2:10.0.0.3`],
  ["a host name", { mac, address: "10.0.0.5/8", hostname: "n1" }, [], `${bootif} ip=10.0.0.5:::255.0.0.0:n1::none`],
  ["IPv6", v6, [], `${bootif} ip=[fd00::5]::[fd00::1]:64:::none:[fd00::2]`],
  ["a VLAN", { mac, vlan: 7 }, [], `ifname=bootnic:${mac} vlan=bootnic.7:bootnic ip=bootnic.7:dhcp`],
  ["Talos an interface", { mac }, [talos], talos],
  [
    "Talos an address",
    v4,
    [talos],
    `${talos} ip=10.0.0.5::10.0.0.1:255.255.252.0::enx525400123456:none:10.0.0.2:10.0.0.3:10.0.0.9`,
  ],
  [
    "Talos a VLAN",
    { mac, vlan: 4094 },
    [talos],
    `${talos} vlan=enx5ecf44b.4094:enx525400123456 ip=enx5ecf44b.4094:dhcp`,
  ],
])("an Environment is told: %s", (_, network, args, expected) => expect(line(network, args)).toBe(expected));

test("an address replaces what the Environment says of any interface, and keeps the rest", () => {
  const kept = ["ip=eth1:dhcp", "ip=10.9.0.2:::24::eth2:none", "ip=:::::::10.0.0.53"];
  const replaced = [
    "ip=dhcp",
    "ip=${ip}::${gateway}:${netmask}",
    "ip=[fd00::9]:::64:::none",
    "BOOTIF=01-${netX/mac:hexhyp}",
  ];
  expect(line({ mac, address: "10.0.0.5/24" }, [...replaced, ...kept, "--", "ip=init"])).toBe(
    `${kept.join(" ")} ${bootif} ip=10.0.0.5:::255.255.255.0:::none -- ip=init`,
  );
});

test("a record that someone edited cannot start an iPXE command", () => {
  expect(() => line({ mac, address: "10.0.0.5 || shell /24" })).toThrow(KernelArgsError);
});

test("a user's own talos.config gets the token and the interface, however it spells an IPv6 endpoint", () => {
  const config = { metadata: "[fd00::a]:8081", token: "T" };
  expect(line({ mac, vlan: 7 }, ["talos.config=http://[FD00:0::000a]:8081/configdata?uuid="], config)).toContain(
    "talos.config=http://[FD00:0::000a]:8081/configdata?token=T&nic=52-54-00-12-34-56.7&uuid= ",
  );
  const other = "talos.config=http://[fd00::b]:8081/configdata?uuid=";
  expect(line({}, [other], config)).toContain(`${other} `);
});

test("the agent is told its interface, VLAN and address, and an operator's argument beats them", () => {
  const base = { mac: "52:54:00:00:00:01", endpoint: "a:1", api: "a:2", pins: [], token: "T", variables: noVariables };
  const words = agentCommandLine({ ...base, extra: ["ingot.mtu=1400"], network: { ...v6, vlan: 7, mtu: 9000 } });
  expect(words).toContain(`sidero.mac=${mac} `);
  expect(words.split("ingot.token=T ")[1]).toBe(
    "ingot.vlan=7 ingot.address=fd00::5/64 ingot.router=fd00::1 ingot.dns=fd00::2 ingot.mtu=1400",
  );
});
