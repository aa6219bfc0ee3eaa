import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { afterBoot, createVm, type LabNetwork, type LabStack, startLabStack, startNetwork } from "../src/lab/index.ts";

const machines = [
  { program: "undionly.kpxe", firmware: "bios", mac: "52:54:00:77:02:01" },
  { program: "snp.efi", firmware: "uefi", mac: "52:54:00:77:02:02" },
  { program: "ipxe.efi", firmware: "uefi", mac: "52:54:00:77:02:03" },
] as const;

let network: LabNetwork;
let stack: LabStack;

beforeAll(async () => {
  // Whoever asks with this MAC is told to load the program, even the program itself.
  const dnsmasqArgs = machines.flatMap(({ program, mac }, index) => [
    `--dhcp-mac=set:m${index},${mac}`,
    `--dhcp-boot=tag:m${index},${program},,10.77.0.1`,
  ]);
  network = await startNetwork({ dnsmasqArgs });
  stack = await startLabStack(network, { set: { "boot-service": { "disable-dhcp-proxy": true } } });
});

afterAll(async () => {
  for (const part of [stack, network]) await part?.[Symbol.asyncDispose]();
});

test.each(machines)("a machine that is always handed $program gets its kernel from Ingot", async (machine) => {
  const { program, firmware, mac } = machine;
  await using vm = await createVm(network, {
    name: program,
    firmware,
    mac,
    uuid: randomUUID(),
    serial: "S",
    disks: [],
  });
  vm.bootNext("network");
  vm.powerOn();
  await afterBoot(async () => expect(await vm.console()).toMatch(/agent-amd64\/vmlinuz/));
});
