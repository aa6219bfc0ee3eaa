import { expect, test } from "@jest/globals";
import { ipv6State } from "./ipv6-state.ts";

const linkLocal = "fe80000000000000505400fffe770522 04 40 20 80     eth0";
const global = (flags: string, device = "eth0"): string =>
  `fd780000000000000000000000000052 04 40 00 ${flags}     ${device}`;

test.each([
  ["has only a link-local address", "waiting", [linkLocal, global("80", "eth1")]],
  ["has an address that is still being checked", "waiting", [linkLocal, global("00"), global("c0")]],
  ["has a checked address", "ready", [linkLocal, global("80")]],
  ["has another machine's address", "duplicate", [linkLocal, global("c8")]],
])("a device that %s is %s", (_, state, lines) => {
  expect(ipv6State(lines.join("\n"), "eth0")).toBe(state);
});
