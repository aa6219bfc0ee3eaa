import { expect, test } from "@jest/globals";
import { type Surroundings, whyNotBooted } from "./guard.ts";

const rootfs = "1 1 0:2 / / rw - rootfs rootfs rw,size=457112k\n22 1 0:20 / /proc rw - proc proc rw\n";
const booted: Surroundings = {
  commandLine: "console=ttyS0 ingot.api=10.0.0.1:8083\n",
  mountInfo: rootfs,
  hasReleaseFile: true,
  parentPid: 1,
};

test("lets the agent run from its own initramfs", () => {
  expect(whyNotBooted(booted)).toBeUndefined();
});

test.each<[string, Partial<Surroundings>, RegExp]>([
  ["a command line that is not the kernel's", { commandLine: undefined }, /proc is not/],
  ["an Environment", { commandLine: "ingot.config=http://10.0.0.1/configdata" }, /ingot\.api/],
  ["an empty ingot.api", { commandLine: "ingot.api=" }, /ingot\.api/],
  ["ingot.api inside another argument", { commandLine: 'a="b ingot.api=h:1" xingot.api=h:1' }, /ingot\.api/],
  ["an installed system", { mountInfo: "25 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n" }, /not an initramfs/],
  ["a container", { mountInfo: "90 80 0:50 / / rw - overlay rootfs rw\n" }, /not an initramfs/],
  ["a system mounted over the initramfs", { mountInfo: `${rootfs}25 1 8:1 / / rw - xfs /dev/sda1 rw\n` }, /not an/],
  ["a chroot", { mountInfo: "22 1 0:20 / /proc rw - proc proc rw\n" }, /not an initramfs/],
  ["a rescue initramfs", { hasReleaseFile: false }, /not the agent's/],
  ["a second copy, started by hand", { parentPid: 812 }, /not started by init/],
])("refuses %s", (_, difference, reason) => {
  expect(whyNotBooted({ ...booted, ...difference })).toMatch(reason);
});
