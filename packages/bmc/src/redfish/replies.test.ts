import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { serveCanned } from "./canned.fixture.ts";
import { diskIn, interfaceIn, moduleIn, processorIn, processorsInSummary } from "./parts.ts";

// What the driver makes of replies that no sound BMC gives.

const link = (path: string) => ({ "@odata.id": path });
const sessions = "/redfish/v1/SessionService/Sessions";
const system = { PowerState: "On", Actions: { "#ComputerSystem.Reset": { target: "/reset" } } };
const service = {
  "/redfish/v1": { Systems: link("/systems"), Links: { Sessions: link(sessions) } },
  "/systems": { Members: [link("/system")] },
  "/system": system,
};
const answer =
  (status: number, body = "", headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(body);
const nested = (levels: number) => `{"PowerState":"On","a":${"[".repeat(levels - 1)}${"]".repeat(levels - 1)}}`;

test.each([
  ["no power state, which is not off", answer(200, "{}"), "BadResponse"],
  ["a paused machine", answer(200, '{"PowerState":"Paused"}'), "on"],
  ["a byte order mark", answer(200, '\uFEFF{"PowerState":"Off"}'), "off"],
  ["a web page", answer(200, "<html>"), "BadResponse"],
  ["32 levels", answer(200, nested(32)), "on"],
  ["33 levels", answer(200, nested(33)), "BadResponse"],
  ["100,000 levels", answer(200, nested(100_000)), "BadResponse"],
  ["more than 1 MiB", answer(200, nested(2) + " ".repeat(2 ** 20)), "BadResponse"],
  ["a redirect within the BMC", answer(308, "", { Location: "/moved" }), "off"],
  ["a redirect to itself", answer(308, "", { Location: "/system" }), "BadResponse"],
  ["a BMC that is starting", answer(503), "Busy"],
  ["a user without rights", answer(403), "InsufficientPrivilege"],
  ["a first password", answer(403, '{"error":{"code":"Base.1.8.PasswordChangeRequired"}}'), "CredentialsRejected"],
  ["a body that breaks off", (response) => response.write("{", () => response.destroy()), "Unreachable"],
])("%s", async (_, handler, outcome) => {
  await using canned = await serveCanned({ ...service, "GET /system": handler, "/moved": { PowerState: "Off" } });
  expect(await canned.bmc.power().catch((error) => error.reason)).toBe(outcome);
});

test("a body that never ends times out", async () => {
  await using canned = await serveCanned({ "GET /redfish/v1": (response) => response.write("{") }, { timeoutMs: 50 });
  await expect(canned.bmc.power()).rejects.toThrow("timed out");
});

test("a web server without Redfish is told no password", async () => {
  await using canned = await serveCanned({});
  await expect(canned.bmc.power()).rejects.toThrow("has no Redfish service");
  expect(canned.requests).toEqual(["GET /redfish/v1"]);
});

test.each<[string, (other: string) => object]>([
  ["the sessions", (other) => ({ "/redfish/v1": { Links: { Sessions: link(other) } } })],
  ["a redirect of the login", (other) => ({ [`POST ${sessions}`]: answer(307, "", { Location: other }) })],
  ["a member", (other) => ({ "/systems": { Members: [link(other.replace("http:", ""))] } })],
  ["a next page", (other) => ({ "/systems": { "Members@odata.nextLink": other } })],
  ["a redirect", (other) => ({ "GET /system": answer(302, "", { Location: other }) })],
  ["an action", (other) => ({ "/system": { ...system, Actions: { "#ComputerSystem.Reset": { target: other } } } })],
  ["a task", (other) => ({ "POST /reset": answer(202, "", { Location: other }) })],
])("%s at another origin is not followed", async (_, changes) => {
  await using other = await serveCanned(service);
  await using canned = await serveCanned({ ...service, ...changes(`${other.endpoint}/system`) });
  await expect(canned.bmc.setPower("off")).rejects.toThrow(`points to ${other.endpoint}, which is not followed`);
  expect(other.requests).toEqual([]);
});

test("a session that the BMC places at another address is closed at the endpoint", async () => {
  await using other = await serveCanned(service);
  const login = answer(201, "", { "X-Auth-Token": "t", Location: `${other.endpoint}${sessions}/7` });
  await using canned = await serveCanned({ ...service, [`POST ${sessions}`]: login });
  await canned.bmc.power();
  await canned.bmc[Symbol.asyncDispose]();
  expect([canned.requests.at(-1), other.requests]).toEqual([`DELETE ${sessions}/7`, []]);
});

test("a session that lacks the rights is closed, so that the next has the mended role", async () => {
  await using canned = await serveCanned({ ...service, "POST /reset": answer(403) });
  await expect(canned.bmc.setPower("off")).rejects.toMatchObject({ reason: "InsufficientPrivilege" });
  expect(canned.requests.at(-1)).toBe(`DELETE ${sessions}/1`);
});

test("a session service that is listed and missing gives way to Basic authentication", async () => {
  await using canned = await serveCanned({
    ...service,
    [`POST ${sessions}`]: answer(405),
    "GET /system": (response, { headers }) => answer(headers.authorization ? 200 : 401, nested(2))(response),
  });
  expect(await canned.bmc.power()).toBe("on");
});

test("when a kept connection breaks, a read is sent again and a command is not", async () => {
  let reads = 0;
  await using canned = await serveCanned({
    ...service,
    "GET /system": (response) => (++reads === 1 ? response.destroy() : response.end(JSON.stringify(system))),
    "POST /reset": (response) => response.destroy(),
  });
  await expect(canned.bmc.setPower("off")).rejects.toMatchObject({ reason: "Unreachable" });
  expect(canned.requests.slice(-3)).toEqual(["GET /system", "GET /system", "POST /reset"]);
});

test("a BMC's messages are quoted by their identifiers, never their text", async () => {
  const info = [{ MessageId: "Base.1.8.InternalError", Message: "correct-horse" }, { MessageId: "correct-horse" }];
  const refusal = answer(500, JSON.stringify({ error: { message: "correct-horse", "@Message.ExtendedInfo": info } }));
  await using canned = await serveCanned({ ...service, "POST /reset": refusal });
  await expect(canned.bmc.setPower("off")).rejects.toThrow(
    /^\D+[\d.:]+ refused to power off, with status 500 \(Base.1.8.InternalError\)\. If/,
  );
});

const many = (count: number, prefix: string) => Array.from({ length: count }, (_, index) => link(`${prefix}${index}`));

test.each([
  ["pages without end", { "/storage": { "Members@odata.nextLink": "/storage" } }, "64 pages"],
  ["too many members", { "/storage": { Members: many(257, "/s") } }, "256 members"],
  ["too many links", { "/storage": { Members: [link("/s")] }, "/s": { Drives: many(2000, "/d") } }, "1000 requests"],
])("an inspection gives up on %s", async (_, changes, limit) => {
  await using canned = await serveCanned({ ...service, "/system": { Storage: link("/storage") }, ...changes });
  await expect(canned.bmc.inspect()).rejects.toThrow(limit);
});

test.each([
  ["Storage", "is left out", []],
  ["EthernetInterfaces", "fails the inspection, since MACs say which machine it is", "CommandFailed"],
])("a list of %s that fails %s", async (name, _, outcome) => {
  await using canned = await serveCanned({
    ...service,
    "/system": { [name]: link("/list") },
    "GET /list": answer(500),
  });
  const result = await canned.bmc.inspect().then(
    ({ disks }) => disks,
    (error) => error.reason,
  );
  expect(result).toEqual(outcome);
});

test("a BMC that has only SimpleStorage still shows its disks", async () => {
  await using canned = await serveCanned({
    ...service,
    "/system": { SimpleStorage: link("/list") },
    "/list": { Members: [link("/one")] },
    "/one": { Devices: [{ Model: "Backplane" }, { Model: "Disk", CapacityBytes: 512 }] },
  });
  expect((await canned.bmc.inspect()).disks).toEqual([{ productName: "Disk", size: 512 }]);
});

test("whatever a part's properties hold, its entry has short printable text and whole positive numbers", async () => {
  const keys = "Model Id Status Count CoreCount TotalCores CapacityMiB CapacityBytes MACAddress SpeedMbps".split(" ");
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.integer(),
    fc.string({ unit: "binary", maxLength: 200, size: "max" }),
  );
  await fc.assert(
    fc.property(fc.record(Object.fromEntries(keys.map((key) => [key, value]))), (body) => {
      const parts = [diskIn, interfaceIn, moduleIn, processorIn, processorsInSummary].flatMap<object>((read) =>
        read(body),
      );
      return parts
        .flatMap(Object.values)
        .every((field) =>
          typeof field === "string" ? /^\P{Cc}{1,128}$/u.test(field) : Number.isSafeInteger(field) && field > 0,
        );
    }),
    { seed: 443, numRuns: 100 },
  );
});
