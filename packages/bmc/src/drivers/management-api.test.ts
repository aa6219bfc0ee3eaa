import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, test } from "@jest/globals";
import { managementApi } from "./management-api.ts";

async function readFrom(listener: RequestListener): Promise<string> {
  await using server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  await using bmc = managementApi({ endpoint: `127.0.0.1:${(server.address() as AddressInfo).port}` });
  return await bmc.power().catch((error) => error.reason);
}

test.each([
  ["Go's spelling", 200, '{"PoweredOn":true}', "on"],
  ["any other case", 200, '{"poweredOn":false}', "off"],
  ["a missing field, which is not off", 200, "{}", "BadResponse"],
  ["a string for a boolean", 200, '{"PoweredOn":"false"}', "BadResponse"],
  ["null", 200, "null", "BadResponse"],
  ["a web page", 200, "<html>", "BadResponse"],
  ["an oversized body", 200, `{"PoweredOn":true}${" ".repeat(65_536)}`, "BadResponse"],
  ["any status but 200", 202, '{"PoweredOn":true}', "CommandFailed"],
  ["a redirect", 302, "", "CommandFailed"],
])("status: %s", async (_, code, body, result) => {
  expect(await readFrom((_request, response) => response.writeHead(code, { location: "/status" }).end(body))).toBe(
    result,
  );
});

test("a body that breaks off counts as no answer", async () => {
  const result = await readFrom((_request, response) => {
    response.writeHead(200, { "content-length": 100 }).write("{", () => response.destroy());
  });
  expect(result).toBe("Unreachable");
});

test.each(["", "http://127.0.0.1:1", "127.0.0.1:1/path", "user:secret@127.0.0.1:1", "127.0.0.1:99999"])(
  "refuses the endpoint %j",
  (endpoint) => {
    expect(() => managementApi({ endpoint })).toThrow(
      "The management API endpoint is not host:port. Drop any scheme or path.",
    );
  },
);
