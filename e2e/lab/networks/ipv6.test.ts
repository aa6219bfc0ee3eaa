import { randomUUID } from "node:crypto";
import { expect, test } from "@jest/globals";
import { afterBoot, createVm, startLabStack, startNetwork } from "../../src/lab/index.ts";
import { ip } from "../../src/lab/network.ts";

const ipv6Host = "fd77::1";

test("iPXE and the agent reach an IPv6 endpoint, with addresses from router advertisements", async () => {
  // Firmware needs IPv4 to load iPXE. The site's DHCP server sees to that, and Ingot has no IPv4 endpoint.
  await using network = await startNetwork({ dnsmasqArgs: ["--dhcp-boot=undionly.kpxe,,10.77.0.1"] });
  await ip(`addr add ${ipv6Host}/64 dev br0 nodad`);
  await using stack = await startLabStack(network, { ipv6Host, set: { "boot-service": { "pxe-endpoint": "" } } });
  const spec = { name: "ipv6", mac: "52:54:00:77:06:01", uuid: randomUUID(), serial: "V6", disks: [] };
  await using vm = await createVm(network, { ...spec, firmware: "bios" });
  vm.bootNext("network");
  vm.powerOn();

  await afterBoot(() => stack.serverOf(vm));
  const output = await vm.console();
  expect(output).toContain(`http://[${ipv6Host}]:8081/ipxe`);
  expect(output).toContain(`ingot.api=[${ipv6Host}]:8083`);
});
