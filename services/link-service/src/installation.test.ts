import { secretData, type Secret } from "@ingot/kube";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { flags } from "./flags.ts";
import { installationIn } from "./installation.ts";
import { isWireguardKey } from "./keys.ts";
import { chooseAddress } from "./provision/assign.ts";
import { hostIn, Subnet } from "./subnet.ts";

const privateKey = Buffer.alloc(32, 7).toString("base64");
const secret = (id: string, key: string) =>
  ({ data: secretData({ "installation-id": id, "private-key": key }) }) as Secret;

// The expected values are from sha256sum, wg pubkey and openssl kdf. Installed machines depend on each for good.
test("the subnet, the public key and the join key follow from the Secret", () => {
  const { subnet, publicKey, joinKey } = installationIn(secret("lab", privateKey));
  expect([String(subnet), subnet.first]).toEqual(["fd73:503e:b748:6803::/64", "fd73:503e:b748:6803::1"]);
  expect(publicKey).toBe("E75P6uryBMf9M1j8nAByGIHRdCeBKCJ+xnTzf3/pe20=");
  expect(joinKey).toBe("d_EVKzk84zcWIdt8axTdqemB3_WkG7tC_7GYpKNiPhA");
});

test.each([
  ["", privateKey, "installation-id is missing"],
  ["lab", "c2hvcnQ=", "private-key is no WireGuard key"],
])("a Secret with the ID %j and the key %j is refused", (id, key, message) => {
  expect(() => installationIn(secret(id, key))).toThrow(message);
});

test("a key has one spelling, so that it cannot be taken twice", () => {
  const others = [privateKey.slice(0, -1), `${privateKey}\n`, privateKey.replace("c=", "d="), `${"A".repeat(43)}=`];
  expect([privateKey, ...others].filter(isWireguardKey)).toEqual([privateKey]);
});

test.each([
  ["FD00:0:0::01/64", "fd00::1"],
  ["::ffff:127.83.0.2", "127.83.0.2"],
  ["10.1", undefined],
  ["fe80::1%eth0", undefined],
  ["", undefined],
])("the host in %j is %j", (text, host) => {
  expect(hostIn(text)).toBe(host);
});

test("a machine keeps its address, unless it is foreign, ours or another's", () => {
  const subnet = Subnet.parse("127.83.0.0/29");
  const isTaken = (host: string): boolean => !["127.83.0.0", "127.83.0.1", "127.83.0.5", "127.83.0.7"].includes(host);
  expect(chooseAddress("127.83.0.3", subnet, () => false)).toBe("127.83.0.3");
  for (const present of [undefined, "fd00::5", "127.84.0.5", "127.83.0.1", "127.83.0.3"]) {
    expect(chooseAddress(present, subnet, isTaken)).toBe("127.83.0.5");
  }
  expect(() => chooseAddress(undefined, subnet, () => true)).toThrow("127.83.0.0/29 has no free address");
});

test("every installation's subnet holds its own random addresses", () => {
  const holds = (id: string): boolean => {
    const subnet = Subnet.ofInstallation(id);
    return subnet.isForNodes(subnet.random()) && !subnet.contains(Subnet.ofInstallation(`${id}.`).random());
  };
  fc.assert(fc.property(fc.string(), holds), { seed: 4 });
});

test("addresses without a tunnel are loopback ones only, and a filter is a list of CIDRs", () => {
  expect(() => flags.nodeSubnet.parse("192.0.2.0/24")).toThrow("loopback");
  expect(flags.negativeAddressFilter.parse("10.1.2.3/12, fe80::/10").map(String)).toEqual(["10.0.0.0/12", "fe80::/10"]);
  expect(flags.negativeAddressFilter.parse("-")).toEqual([]);
  expect(() => flags.negativeAddressFilter.parse("10.0.0.1")).toThrow("expected a CIDR");
});
