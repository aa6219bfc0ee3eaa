import { randomUUID } from "node:crypto";
import { servers } from "@ingot/api";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { afterBoot, createVm, type LabNetwork, type LabStack, startLabStack, startNetwork } from "../src/lab/index.ts";

const macs = { "undionly.kpxe": "52:54:00:77:02:01", "snp.efi": "52:54:00:77:02:02", "ipxe.efi": "52:54:00:77:02:03" };
let network: LabNetwork;
let stack: LabStack;

beforeAll(async () => {
  // Whoever asks with one of these MACs is told to load its program, even that program itself.
  const dnsmasqArgs = Object.entries(macs).flatMap(([program, mac], index) => [
    `--dhcp-mac=set:m${index},${mac}`,
    `--dhcp-boot=tag:m${index},${program},,10.77.0.1`,
  ]);
  network = await startNetwork({ dnsmasqArgs });
  stack = await startLabStack(network, { set: { "boot-service": { "disable-dhcp-proxy": true } } });
});

afterAll(async () => {
  for (const part of [stack, network]) await part?.[Symbol.asyncDispose]();
});

async function boot(program: keyof typeof macs, uuid: string = randomUUID()) {
  const firmware = program.endsWith(".efi") ? "uefi" : "bios";
  const vm = await createVm(network, { name: program, firmware, mac: macs[program], uuid, serial: "S", disks: [] });
  vm.bootNext("network");
  vm.powerOn();
  return vm;
}

test.concurrent.each(["undionly.kpxe", "ipxe.efi"] as const)(
  "a machine that is always handed %s gets its kernel from Ingot",
  async (program) => {
    await using vm = await boot(program);
    await afterBoot(async () => expect(await vm.console()).toContain("/env/agent-amd64/vmlinuz"));
  },
);

test.concurrent("a machine that holds data is always handed snp.efi, and returns to its firmware", async () => {
  const name = randomUUID();
  const annotations = { "records.ingot.dev/inspection": JSON.stringify({ server: "", found: "a system" }) };
  await stack.kube.create(servers, { metadata: { name, annotations }, spec: { accepted: true } });
  await using vm = await boot("snp.efi", name);
  await afterBoot(async () => expect(await vm.console()).toMatch(/8081\/ipxe\.+ ok[^]*(BdsDxe: |Continue)/));
  expect(await vm.console()).not.toContain("vmlinuz");
});
