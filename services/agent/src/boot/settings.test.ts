import { expect, test } from "@jest/globals";
import { bootSettings, type NetworkSettings } from "./settings.ts";

const read = (args: string): ReturnType<typeof bootSettings> => bootSettings(`ingot.api=10.0.0.1:8083 ${args}`);
const mac = "52:54:00:ab:cd:ef";

test.each([
  ["", 5000],
  ["ingot.settle=30\n", 30_000],
])("with %j, devices get %d ms to appear", (args, quietMs) => {
  expect(read(args).quietMs).toBe(quietMs);
});

test.each<[string, Partial<NetworkSettings>]>([
  ["sidero.mac=", {}],
  ["sidero.mac=52-54-00-AB-CD-EF", { mac }],
  [`sidero.mac=${mac} ingot.vlan=4094 ingot.mtu=9000`, { mac, vlan: 4094, mtu: 9000 }],
  ["ingot.vlan=0", {}],
  ["ingot.vlan=", {}],
  ["ingot.api=[fd00::1]:443", { addressing: { kind: "router-advertisements" }, api: { host: "fd00::1", port: 443 } }],
  [
    "ingot.address=10.0.0.5/24 ingot.router=10.0.0.1 ingot.dns=10.0.0.2,fd00::2",
    { addressing: { kind: "static", address: "10.0.0.5/24", router: "10.0.0.1", dns: ["10.0.0.2", "fd00::2"] } },
  ],
  [
    "ingot.api=[fd00::1]:443 ingot.address=fd00::5/64",
    {
      addressing: { kind: "static", address: "fd00::5/64", router: undefined, dns: [] },
      api: { host: "fd00::1", port: 443 },
    },
  ],
])("reads the network from %j", (args, differences) => {
  const plain = { addressing: { kind: "dhcp" }, api: { host: "10.0.0.1", port: 8083 } };
  expect(read(args).network).toEqual({ ...plain, ...differences });
});

test.each([
  ["sidero.mac=eth0", "sidero.mac must be the MAC"],
  ["ingot.api=fd00::1:8083", "ingot.api must be HOST:PORT"],
  ...["0", "121", "5s", ""].map((seconds) => [
    `ingot.settle=${seconds}`,
    "ingot.settle must be a number from 1 to 120",
  ]),
  ["ingot.vlan=4095", "ingot.vlan must be a number from 1 to 4094"],
  ["ingot.mtu=100", "ingot.mtu must be a number from 576"],
  ...["10.0.0.5", "10.0.0.5/33", "fd00::5/129", "fe80::5%eth0/64", "--help/8"].map((address) => [
    `ingot.address=${address}`,
    "ingot.address must be an address with its prefix length",
  ]),
  ["ingot.address=10.0.0.5/24 ingot.router=fd00::1", "ingot.router must be an IPv4 address"],
  ["ingot.address=10.0.0.5/24 ingot.dns=10.0.0.2,example.com", "ingot.dns must be IP addresses"],
])("refuses %j", (args, message) => {
  expect(() => read(args)).toThrow(message);
});
