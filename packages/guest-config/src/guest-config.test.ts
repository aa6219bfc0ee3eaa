import { spawnSync } from "node:child_process";
import { findProgram } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { configDrive, type Guest, ignitionConfig, noCloudFiles, planLinks } from "./index.ts";

const [first, second, unplugged] = ["02:00:00:00:00:01", "02:00:00:00:00:02", "02:00:00:00:00:03"] as const;
const nics = [first, second, unplugged].map((mac, at) => ({ name: `eth${at}`, mac, hasLink: mac !== unplugged }));
const fixed = { mac: second, address: "10.0.0.5/24", router: "10.0.0.1", dns: ["10.0.0.2"], mtu: 9000 };
const lacp = { name: "bond0", mode: "802.3ad" } as const;
const tagged = planLinks(
  {
    bonds: [lacp],
    vlans: [
      { id: 7, primary: true },
      { id: 8, link: "eth2", dhcp: true },
    ],
  },
  nics,
  fixed,
);

const guest: Guest = {
  ...{ instanceId: "i1", hostname: "web", providerId: "sidero://s1", sshAuthorizedKeys: ["ssh-ed25519 AAAA a"] },
  ...{
    links: tagged,
    ntp: [],
    userData: undefined,
    installedUrl: "http://10.0.0.9:8081/installed?token=t",
    reportsIn: true,
  },
};
const json = (bytes: Uint8Array) => JSON.parse(Buffer.from(bytes).toString().replace("#cloud-config", ""));
const networkOf = (links: Guest["links"]) => json(noCloudFiles({ ...guest, links })["network-config"]).config;

test("with nothing said, the boot interface asks DHCP, on its VLAN if it has one", () => {
  expect(networkOf(planLinks({}, nics, { mac: second }))).toEqual([
    { type: "physical", name: "nic0", mac_address: second, subnets: [{ type: "dhcp4" }] },
  ]);
  expect(networkOf(planLinks({ bonds: [lacp] }, nics, { mac: second, vlan: 5 })).slice(2)).toMatchObject([
    { name: "bond0", mac_address: second },
    { name: "vlan5", vlan_link: "bond0", subnets: [{ type: "dhcp4" }] },
  ]);
});

test("a bond takes the interfaces that have a link, and the primary VLAN's MTU reaches down to them", () => {
  const address = { type: "static", address: "10.0.0.5/24", gateway: "10.0.0.1", dns_nameservers: ["10.0.0.2"] };
  const params = { "bond-mode": "802.3ad", "bond-miimon": 100 };
  expect(networkOf(tagged)).toEqual([
    { type: "physical", name: "nic0", mac_address: second, mtu: 9000 },
    { type: "physical", name: "nic1", mac_address: first, mtu: 9000 },
    { type: "bond", name: "bond0", mac_address: second, mtu: 9000, bond_interfaces: ["nic0", "nic1"], params },
    { type: "vlan", name: "vlan7", vlan_link: "bond0", vlan_id: 7, mtu: 9000, subnets: [address] },
    { type: "physical", name: "nic2", mac_address: unplugged },
    { type: "vlan", name: "vlan8", vlan_link: "nic2", vlan_id: 8, subnets: [{ type: "dhcp4" }] },
  ]);
});

test.each([
  [{ bonds: [{ ...lacp, interfaces: ["eno1"] }] }, `no bond or interface eno1. Name one of eth0 (${first})`],
  [{ vlans: [{ id: 7, link: "bond9" }] }, "no bond or interface bond9"],
  [{ bonds: [lacp, { ...lacp, name: "bond1" }] }, "is in both bond0 and bond1"],
])("%j is refused", (network, message) => {
  expect(() => planLinks(network, nics, fixed)).toThrow(message);
});

test("only an installed image reports in by itself", () => {
  expect(json(noCloudFiles(guest)["vendor-data"]).phone_home.url).toBe(guest.installedUrl);
  expect(json(noCloudFiles({ ...guest, reportsIn: false, ntp: ["10.0.0.3"] })["vendor-data"])).toEqual({
    ntp: { servers: ["10.0.0.3"] },
  });
});

test("ignition-validate has no word against a config with every part", async () => {
  const validator = await findProgram("ignition-validate");
  const validate = (input: Uint8Array) => spawnSync(validator, ["-"], { input, encoding: "utf8" });
  const config = ignitionConfig({ ...guest, isNode: true, userData: Buffer.from('{"ignition":{"version":"3.2.0"}}') });
  expect(json(config).systemd.units.map(({ name }: { name: string }) => name)).toEqual([
    "ingot-report.service",
    "ingot-node.service",
  ]);
  expect(validate(config)).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(validate(Buffer.from(config.toString().replace("/etc/hostname", "relative"))).status).toBe(1);
});

test("Ignition writes the network for networkd and for NetworkManager", () => {
  const { files } = json(ignitionConfig(guest)).storage;
  const textOf = (end: string) =>
    atob(files.find(({ path }: { path: string }) => path.endsWith(end)).contents.source.split(",")[1]);
  expect(textOf("bond0.network")).toBe("[Match]\nName=bond0\n[Link]\nMTUBytes=9000\n[Network]\nVLAN=vlan7\n");
  expect(textOf("vlan7.network")).toContain("Address=10.0.0.5/24\nGateway=10.0.0.1\nDNS=10.0.0.2\n");
  expect(textOf("nic0.nmconnection")).toContain(`master=bond0\nslave-type=bond\n[ethernet]\nmac-address=${second}\n`);
  expect(textOf("vlan7.nmconnection")).toContain(
    "parent=bond0\n[ipv4]\nmethod=manual\naddress1=10.0.0.5/24\ngateway=10.0.0.1\n",
  );
});

test.each([
  ["#cloud-config\n", "CIDATA"],
  ["null", "CIDATA"],
  ['{"ignition": {"version": "2.3.0"}}', "config-2"],
])("the config %j goes on %s", (text, label) => {
  expect(configDrive({ ...guest, userData: Buffer.from(text) }).label).toBe(label);
});
