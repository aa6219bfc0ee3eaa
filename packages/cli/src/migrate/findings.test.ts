import type { Server } from "@ingot/api";
import { expect, test } from "@jest/globals";
import { serverFindings } from "./findings.ts";

test.each([
  ["lanplus", []],
  ["redfish", []],
  ["open", [expect.stringContaining("lanplus, lan or redfish")]],
])("the findings on a BMC whose interface is %s", (protocol, findings) => {
  const bmc = { endpoint: "192.0.2.1", interface: protocol, user: "u", pass: "p" };
  expect(serverFindings({ spec: { bmc } } as Server)).toEqual(findings);
});
