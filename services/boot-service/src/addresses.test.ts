import { expect, test } from "@jest/globals";
import { addressesOf, addressWarnings, httpBindAddresses } from "./addresses.ts";
import { flags } from "./flags.ts";

const base = { httpPort: 8081, agentApiPort: 8083, endpointAliases: [], apiEndpoint: "fd00::a" };

test.each([
  ["IPv4 alone", { apiEndpoint: "192.0.2.1", bindAddress: "0.0.0.0" }, "192.0.2.1:8081", "0.0.0.0", ["0.0.0.0"], []],
  ["both families", { pxeEndpoint: "192.0.2.1", bindAddress: "::" }, "192.0.2.1:8081", "0.0.0.0", ["::"], []],
  [
    "one address of each",
    { pxeEndpoint: "192.0.2.1", bindAddress: "fd00::a" },
    "192.0.2.1:8081",
    "192.0.2.1",
    ["fd00::a", "192.0.2.1"],
    [],
  ],
  ["IPv6 alone", { bindAddress: "fd00::a" }, "[fd00::a]:8081", undefined, ["fd00::a"], ["no DHCPv6"]],
  ["a deaf service", { bindAddress: "0.0.0.0" }, "[fd00::a]:8081", "0.0.0.0", ["0.0.0.0"], ["no DHCPv6", "IPv4 only"]],
])("%s", (_, given, boot, pxeBindAddress, http, warnings) => {
  const settings = { ...base, ...given };
  const addresses = addressesOf(settings);
  expect([addresses.boot, addresses.pxeBindAddress, httpBindAddresses(settings)]).toEqual([boot, pxeBindAddress, http]);
  expect(addressWarnings(settings, addresses)).toEqual(warnings.map((text) => expect.stringContaining(text)));
});

test("the flags take IPv6 with or without brackets, except for DHCP", () => {
  expect(flags.endpointAliases.parse("[fd00::A], fd00:0::b")).toEqual(["fd00::a", "fd00::b"]);
  expect(flags.bindAddress.parse("[::]")).toBe("::");
  expect(() => flags.pxeEndpoint.parse("fd00::a")).toThrow("no DHCPv6");
});
