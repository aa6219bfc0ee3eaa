import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { findProgram, tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { parseAllDocuments, stringify } from "yaml";
import { renderConfig } from "./render.ts";

const mac = "52:54:00:12:34:56";
const network = { mac, address: "10.0.0.5/24", router: "10.0.0.1", dns: ["10.0.0.2"], ntp: ["10.0.0.3"], mtu: 9000 };

function render(text: string, given: object = network): string {
  const rendering = renderConfig({ label: "S", bytes: Buffer.from(text) }, [], { nodeLabel: "a=b", network: given });
  return Buffer.from(rendering.config).toString();
}

const talos = (machine: object, ...documents: object[]) =>
  [{ version: "v1alpha1", machine }, ...documents].map((each) => stringify(each)).join("---\n");
const withInterface = (entry: object) => talos({ network: { interfaces: [entry] } });
const machineIn = (text: string) => parseAllDocuments(text)[0].toJS().machine;

test("a Talos config gets the address, the route, and the name and time servers", () => {
  const routes = [{ network: "0.0.0.0/0", gateway: "10.0.0.1" }];
  const entry = { deviceSelector: { hardwareAddr: mac }, dhcp: false, addresses: ["10.0.0.5/24"], routes, mtu: 9000 };
  const { network: added, time } = machineIn(render(talos({ type: "worker" })));
  expect([added, time]).toEqual([{ interfaces: [entry], nameservers: ["10.0.0.2"] }, { servers: ["10.0.0.3"] }]);
});

test.each([
  ["an address", withInterface({ interface: "eth0", addresses: ["10.0.0.9/24"] }), false],
  ["DHCP", withInterface({ deviceSelector: { hardwareAddr: "52:54:*" }, dhcp: true }), false],
  ["a bond", talos({}, { apiVersion: "v1alpha1", kind: "BondConfig", name: "bond0" }), false],
  ["a link's address", talos({}, { apiVersion: "v1alpha1", kind: "LinkConfig", name: "a", addresses: [{}] }), false],
  ["only a shared address", withInterface({ interface: "eth0", vip: { ip: "10.0.0.100" } }), true],
  ["an address on lo", withInterface({ interface: "lo", addresses: ["169.254.1.1/32"] }), true],
  ["another NIC", withInterface({ deviceSelector: { hardwareAddr: "52:54:00:00:00:01" }, dhcp: true }), true],
])("a config that sets %s", (_, text, isAdded) => expect(render(text).includes("10.0.0.5/24")).toBe(isAdded));

test("a config keeps its own name and time servers, and one that is not Talos's every byte", () => {
  const own = talos({ time: { servers: ["ntp.example"] } }, { apiVersion: "v1alpha1", kind: "ResolverConfig" });
  expect(render(own)).toContain("10.0.0.5/24");
  expect(render(own)).not.toMatch(/10\.0\.0\.[23]/);
  expect(render("#cloud-config\nmachine:  {}\n")).toBe("#cloud-config\nmachine:  {}\n");
});

test("talosctl finds each form valid", async () => {
  await using dir = tempDir();
  const program = await findProgram("talosctl");
  const talosctl = async (...args: string[]) =>
    (await promisify(execFile)(program, args, { env: { HOME: dir.path } })).stdout;
  const worker = await talosctl(
    "gen",
    "config",
    "demo",
    "https://127.0.0.1:6443",
    "--output-types=worker",
    "--output=-",
  );
  const forms = [network, { ...network, vlan: 7 }, { mac, vlan: 7 }, { mac, address: "fd00::5/64", router: "fd00::1" }];
  for (const form of forms) {
    const path = join(dir.path, randomUUID());
    await writeFile(path, render(worker, form));
    expect(render(worker, form)).toContain(mac);
    expect(await talosctl("validate", "--mode=metal", "--strict", `--config=${path}`)).toContain("is valid");
  }
});
