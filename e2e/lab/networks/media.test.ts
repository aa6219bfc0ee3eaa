import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Server, servers } from "@ingot/api";
import { findShim } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { command } from "../../src/lab/command.ts";
import { afterBoot, labContext, type LabStack, soon, startLabStack, startNetwork } from "../../src/lab/index.ts";
import { createMediaVm, type MediaVm } from "../../src/lab/media-vm.ts";
import { ip } from "../../src/lab/network.ts";
import type { VmSpec } from "../../src/lab/qemu-args.ts";
import { addTaggedPort } from "../../src/lab/tagged-port.ts";

const VLAN = 1234;
const TAGGED_MAC = "52:54:00:77:05:22";

const specOf = (name: string, number: number): VmSpec => ({
  name,
  firmware: "uefi",
  uuid: `5a6b7c8d-1e2f-4a3b-8c4d-00000000000${number}`,
  serial: `LAB-MEDIA-${number}`,
  mac: `52:54:00:77:05:0${number}`,
  disks: [],
});

const cleanUp = new AsyncDisposableStack();
let stack: LabStack;
let secure: MediaVm;
let tagged: MediaVm;
let advertised: MediaVm;

beforeAll(async () => {
  const network = cleanUp.use(await startNetwork({ dhcp: false }));
  await ip("addr add fd77::1/64 dev br0 nodad");
  const set = {
    "agent-api": { "bind-address": "::" },
    "boot-service": { "extra-agent-kernel-args": "ingot.settle=1" },
  };
  stack = cleanUp.use(await startLabStack(network, { set }));
  // The ISOs of this replica name agent-api by its IPv6 address.
  const { flags } = await stack.addReplica("boot-service", { "agent-api-address": "[fd77::1]:8083" });
  const ipv6Replica = Number(flags["http-port"]);

  async function start(spec: VmSpec, boot: Server["spec"]["boot"], httpPort?: number): Promise<MediaVm> {
    const machine = cleanUp.use(await createMediaVm(network, spec, httpPort));
    const { endpoint, user, password: pass, fingerprint } = machine.bmc;
    const bmc = { interface: "redfish", endpoint, user, pass, tls: { fingerprint } };
    await stack.kube.create(servers, {
      metadata: { name: spec.name },
      spec: { accepted: true, bmc, boot: { method: "virtualMedia", ...boot } },
    });
    return machine;
  }
  const port = cleanUp.use(await addTaggedPort(network, { mac: TAGGED_MAC, vlan: VLAN }));
  secure = await start(
    { ...specOf("secure", 1), secureBoot: true },
    { address: "10.77.0.51/32", router: network.host },
  );
  tagged = await start(
    { ...specOf("tagged", 2), extraArgs: port.qemuArgs },
    { vlan: VLAN, address: "fd78::52/64", router: "fd77::1" },
    ipv6Replica,
  );
  await ip("-6 route add fd78::/64 dev br0");
  advertised = await start(specOf("advertised", 3), { mac: "52:54:00:77:05:03" }, ipv6Replica);
});
afterAll(() => cleanUp.disposeAsync());

/** The addresses of each NIC, by MAC, once the agent has registered with the Server that was made for the BMC. */
async function registered({ vm }: MediaVm): Promise<Record<string, string[] | undefined>> {
  const { metadata, spec } = await afterBoot(() => stack.serverOf(vm));
  await vm.powerOff();
  expect(metadata.name).toBe(vm.spec.name);
  return Object.fromEntries(
    spec.hardware?.network?.interfaces?.map(({ mac = "", addresses }) => [mac, addresses]) ?? [],
  );
}

test("xorriso, fsck.fat and mtools find a sound ISO, with every file intact", async () => {
  const { dir, agentDir } = labContext();
  const url = await soon(() => secure.image() ?? Promise.reject(new Error("The machine has not been started.")));
  const [iso, out] = [join(dir, "served.iso"), join(dir, "unpacked")];
  await writeFile(iso, Buffer.from(await (await fetch(url)).arrayBuffer()));

  const xorriso = (...args: string[]): Promise<string> =>
    command("xorriso", ["-return_with", "WARNING", "32", "-osirrox", "on", "-indev", iso, ...args]);
  expect(await xorriso("-report_el_torito", "plain")).toMatch(/boot img : +1 +UEFI +y +none/);
  await xorriso("-extract", "/", out, "-extract_boot_images", `${dir}/`);
  const bootImage = join(dir, "eltorito_img1_uefi.img");
  await command("fsck.fat", ["-n", bootImage]);
  await command("mcopy", ["-i", bootImage, "::EFI/BOOT/*", out]);

  const shimDir = await findShim();
  for (const [name, original] of [
    ["VMLINUZ", join(agentDir, "amd64/vmlinuz")],
    ["INITRAMFS.XZ", join(agentDir, "amd64/initramfs.xz")],
    ["BOOTX64.EFI", join(shimDir, "shimx64.efi")],
    ["GRUBX64.EFI", join(shimDir, "gcdx64.efi")],
  ] as const) {
    expect([name, (await readFile(join(out, name))).equals(await readFile(original))]).toEqual([name, true]);
  }
});

test("with Secure Boot on and no DHCP, the agent registers from its static address", async () => {
  expect((await registered(secure))[secure.vm.spec.mac]).toContain("10.77.0.51/32");
  const console = await secure.vm.console();
  expect(console).toContain("Secure boot enabled");
  expect(console).not.toContain("ingot: Warning");
});

test("told no MAC, it finds the second NIC, and registers over IPv6 on a tagged VLAN", async () => {
  expect(await registered(tagged)).toEqual({
    [tagged.vm.spec.mac]: undefined,
    [TAGGED_MAC]: expect.arrayContaining(["fd78::52/64"]),
  });
  expect(await tagged.vm.console()).toMatch(/Trying eth0 [^]*Trying eth1 /);
  expect(await tagged.vm.console()).not.toContain("ingot: Warning");
});

test("given no address and an IPv6 agent-api, it goes by router advertisements", async () => {
  expect((await registered(advertised))[advertised.vm.spec.mac]).toContain("fd77::5054:ff:fe77:503/64");
});
