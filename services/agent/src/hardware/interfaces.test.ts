import { expect, test } from "@jest/globals";
import { fakeSysfs } from "../testing/fake-sysfs.ts";
import { listInterfaces } from "./interfaces.ts";

test("lists every Ethernet port, up or down, and says which have no lasting MAC", async () => {
  await using sys = fakeSysfs();
  const port = { type: "1", mtu: "1500", flags: "0x1002", addr_assign_type: "0", "device/vendor": "0x8086" };
  sys.add("class/net/lo", { type: "772", ifindex: "1" }, "virtual");
  sys.add("class/net/bond0", { type: "1", ifindex: "6" }, "virtual");
  sys.add("class/net/ib0", { ...port, type: "32", ifindex: "7" });
  sys.add("class/net/eth2", { ...port, ifindex: "2", address: "52:54:00:00:00:02", flags: "0x1003", mtu: "9000" });
  sys.add("class/net/eth10", { ...port, ifindex: "3", address: "52:54:00:00:00:03" });
  sys.add("class/net/eth11", { ...port, ifindex: "4", addr_assign_type: "1" });
  sys.add("class/net/usb0", { ...port, ifindex: "5" }, "pci0000:00/0000:00:14.0/usb1/1-7");

  const lasting = { randomMac: false, usb: false };
  expect(listInterfaces(sys.path, { eth2: [{ cidr: "10.0.0.5/24" }, { cidr: null }] })).toMatchObject([
    {
      ...lasting,
      index: 2,
      name: "eth2",
      mac: "52:54:00:00:00:02",
      mtu: 9000,
      flags: ["up", "broadcast", "multicast"],
      addresses: ["10.0.0.5/24"],
    },
    { ...lasting, name: "eth10", mac: "52:54:00:00:00:03", flags: ["broadcast", "multicast"], addresses: [] },
    { name: "eth11", randomMac: true, usb: false },
    { name: "usb0", randomMac: false, usb: true },
  ]);
});

test("a VLAN is no second port, and its addresses are its port's", async () => {
  await using sys = fakeSysfs();
  const shared = { type: "1", address: "52:54:00:00:00:02" };
  sys.add("class/net/eth0", { ...shared, ifindex: "2", "device/vendor": "0x8086", "upper_vlan7/ifindex": "3" });
  sys.add("class/net/vlan7", { ...shared, ifindex: "3" }, "virtual");

  const found = listInterfaces(sys.path, { vlan7: [{ cidr: "10.0.7.5/24" }] });
  expect(found).toMatchObject([{ name: "eth0", addresses: ["10.0.7.5/24"] }]);
});
