import { once } from "node:events";
import { eventually, reservePort } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { type Origin, startOrigin } from "../testing/origin.ts";
import { metadataForwarder } from "./forward.ts";
import { sendText } from "./send.ts";

let front: Origin;
let metadata: Origin;
beforeAll(async () => void ([front, metadata] = await Promise.all([startOrigin(), startOrigin()])));
afterAll(() => Promise.all([front, metadata].map((origin) => origin[Symbol.asyncDispose]())));

/** Forwards to the handler, or to a port where nothing listens. */
async function forwarding(handler?: Parameters<Origin["serve"]>[1], limits = {}) {
  const port = handler ? Number(new URL(metadata.serve("/configdata", handler)).port) : await reservePort();
  const logged: string[] = [];
  const log = { warn: (text: string) => logged.push(text) };
  const all = { silenceMs: 60_000, maxBodyBytes: 10, maxOpen: 10, ...limits };
  const route = metadataForwarder({ host: "127.0.0.1", port }, log, all)("/configdata");
  const url = front.serve("/configdata", (request, response) => {
    const parameters = new URL(request.url!, url).searchParams;
    void route({
      request,
      response,
      segments: [],
      parameters,
      refuse: (status, _, text) => sendText(response, status, text),
    });
  });
  return { logged, ask: (init?: RequestInit) => fetch(`${url}?token=hunter2&uuid=`, init) };
}

test("the request and its answer pass through, and the source is the one that was seen", async () => {
  const { ask } = await forwarding(({ method, url, headers }, response) => {
    response.writeHead(429, { "retry-after": 1 }).end(JSON.stringify({ method, url, ...headers }));
  });
  const response = await ask({ method: "POST", headers: { authorization: "Bearer t", "x-forwarded-for": "other" } });
  expect([response.status, response.headers.get("retry-after")]).toEqual([429, "1"]);
  expect(await response.json()).toMatchObject({
    method: "POST",
    url: "/configdata?token=hunter2&uuid=",
    authorization: "Bearer t",
    "x-forwarded-for": "127.0.0.1",
  });
});

test("an answer is streamed, and one that breaks off does not look whole", async () => {
  let breakOff = () => {};
  const { ask } = await forwarding((_, response) => {
    response.write("half");
    breakOff = () => response.destroy();
  });
  const reader = (await ask()).body!.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toBe("half");
  breakOff();
  await expect(reader.read()).rejects.toThrow();
});

test.each([
  ["down", undefined, {}, "ECONNREFUSED"],
  ["silent", () => undefined, { silenceMs: 20 }, "ETIMEDOUT"],
])("a metadata-service that is %s gives a 502, and the token is not logged", async (_, handler, limits, code) => {
  const { ask, logged } = await forwarding(handler, limits);
  const response = await ask();
  expect([response.status, await response.text()]).toEqual([502, expect.stringContaining(code)]);
  expect(logged).toEqual([expect.stringContaining("--metadata-upstream")]);
  expect(logged[0]).not.toContain("hunter2");
});

test("a large body and too many waiting requests are refused, and a machine that hangs up frees its place", async () => {
  let closed: Promise<unknown> | undefined;
  const { ask, logged } = await forwarding((_, response) => (closed = once(response, "close")), { maxOpen: 1 });
  expect((await ask({ method: "POST", body: "x".repeat(11) })).status).toBe(413);
  const hangUp = new AbortController();
  const waiting = ask({ signal: hangUp.signal }).catch(() => undefined);
  await eventually(() => expect(closed).toBeDefined());
  expect((await ask()).status).toBe(503);

  hangUp.abort();
  await Promise.all([waiting, closed]);
  metadata.serve("/configdata", "config");
  await eventually(async () => expect(await (await ask()).text()).toBe("config"));
  expect(logged).toEqual([]);
});
