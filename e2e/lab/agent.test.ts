import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { baseKernelArgs } from "@ingot/api";
import { afterBoot, createVm, labContext, type LabNetwork, MIB, startNetwork, type Vm } from "../src/lab/index.ts";

const mac = "52:54:00:00:00:01";
let network: LabNetwork;

beforeAll(async () => {
  network = await startNetwork({
    dnsmasqArgs: ["--dhcp-option=option:classless-static-route,10.78.0.0/16,0.0.0.0,0.0.0.0/0,10.79.0.1"],
  });
});
afterAll(() => network[Symbol.asyncDispose]());

/** Starts the agent's kernel directly, with no boot-service. A reboot powers the machine off. */
async function boot(name: string, args: string[]): Promise<Vm> {
  const files = join(labContext().agentDir, "amd64");
  const vm = await createVm(network, {
    name,
    firmware: "bios",
    uuid: "0a9e5c1e-7a57-4c3b-9d11-0000000000a1",
    serial: name,
    mac,
    disks: [{ bus: "virtio", serial: "DATA", sizeBytes: 8 * MIB }],
    extraArgs: [
      ...["-no-reboot", "-kernel", join(files, "vmlinuz"), "-initrd", join(files, "initramfs.xz")],
      ...["-append", [...baseKernelArgs, `sidero.mac=${mac}`, ...args].join(" ")],
    ],
  });
  vm.powerOn();
  return vm;
}

test("without ingot.api the agent refuses three times, loads no driver, and the machine reboots", async () => {
  await using vm = await boot("refusing", []);
  await afterBoot(() => expect(vm.isOn()).toBe(false));

  const output = await vm.console();
  expect(output.match(/refusing to run, because the kernel was not started with ingot\.api/g)).toHaveLength(3);
  expect(output).toMatch(/status 1 \(run 3 of 3\)[^]*reboot: Restarting system/);
  expect(output).not.toContain("virtio_blk");
  expect(await vm.disk("DATA").isUntouched()).toBe(true);
});

test("an agent that dies is started again, and gets back on the network with all its routes", async () => {
  // It reads the pins, and stops at these, only once the machine is up.
  await using vm = await boot("dying", [`ingot.api=${network.host}:8083`, "ingot.pins=none", "ingot.token=none"]);
  const died = /eth0 has the address [^]*ingot\.pins must be [^]*status 1 \(run 1 of 3\)[^]*eth0 has the address /;
  await afterBoot(async () => expect(await vm.console()).toMatch(died));

  expect(await vm.console()).not.toContain("ingot: Warning");
  expect(await vm.kernelBoots()).toBe(1);
});
