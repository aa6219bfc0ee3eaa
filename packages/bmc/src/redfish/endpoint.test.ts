import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { redfish } from "../drivers/redfish.ts";
import { parseEndpoint, pathWithin } from "./endpoint.ts";

test.each([
  ["bmc.example", undefined, "https://bmc.example", undefined],
  ["192.0.2.1", 0, "https://192.0.2.1", undefined],
  ["192.0.2.1", 8443, "https://192.0.2.1:8443", undefined],
  ["192.0.2.1:8443", 8443, "https://192.0.2.1:8443", undefined],
  ["fd00::5", 8443, "https://[fd00::5]:8443", undefined],
  ["[fd00::5]", undefined, "https://[fd00::5]", undefined],
  ["[fd00::5]:8443", undefined, "https://[fd00::5]:8443", undefined],
  ["https://[fd00::5]/redfish/v1/Systems/1", undefined, "https://[fd00::5]", "/redfish/v1/Systems/1"],
  ["https://bmc.example/redfish/v1/", undefined, "https://bmc.example", undefined],
  ["http://bmc.example:8000/redfish/v1/Systems/a.b/", undefined, "http://bmc.example:8000", "/redfish/v1/Systems/a.b/"],
])("%s with port %s", (text, port, origin, systemPath) => {
  const endpoint = parseEndpoint(text, port);
  expect([endpoint.origin.origin, endpoint.systemPath]).toEqual([origin, systemPath]);
});

test.each([
  [{ endpoint: "" }, "Give a host"],
  [{ endpoint: "https://admin:hunter2@bmc.example" }, "no login"],
  [{ endpoint: "ipmi://bmc.example" }, "Give a host"],
  [{ endpoint: "bmc.example/?hunter2" }, "no login or query"],
  [{ endpoint: "bmc.example:65536" }, "from 1 to 65535"],
  [{ port: -1 }, "from 1 to 65535"],
  [{ endpoint: "bmc.example:443", port: 623 }, "Drop one of the two"],
  [{ endpoint: "https://bmc.example/redfish/v1/Managers/1" }, "name one System"],
  [{ endpoint: "https://bmc.example/redfish/v1/Systems/1/../../Managers" }, "name one System"],
  [{ endpoint: "http://bmc.example", tls: { fingerprint: "ab".repeat(32) } }, "Use https"],
  [{ tls: { fingerprint: "ab".repeat(20) } }, "64 hexadecimal digits"],
  [{ tls: { ca: "" } }, "certificates as PEM"],
])("%j is refused", (settings, remedy) => {
  const open = () => redfish({ endpoint: "bmc.example", user: "admin", password: "x", ...settings });
  expect(open).toThrow(
    expect.objectContaining({ reason: "InvalidSettings", message: expect.stringContaining(remedy) }),
  );
  expect(open).not.toThrow("hunter2");
});

test("a link is refused, or is a path that fits in a request line", async () => {
  const origin = new URL("https://bmc.example");
  const pieces = fc.constantFrom(
    "/",
    "\\",
    "https:",
    "http:",
    "bmc.example",
    "other.example",
    "@",
    ":1",
    "..",
    " ",
    "\r\n",
    "é",
    "?",
    "#",
  );
  await fc.assert(
    fc.property(fc.array(pieces, { maxLength: 8 }), (parts) => {
      const link = parts.join("");
      if (URL.parse(link, origin.href)?.origin === origin.origin)
        expect(pathWithin(origin, link)).toMatch(/^\/[!-~]*$/);
      else expect(() => pathWithin(origin, link)).toThrow("is not followed");
    }),
    { seed: 443, numRuns: 300 },
  );
});
