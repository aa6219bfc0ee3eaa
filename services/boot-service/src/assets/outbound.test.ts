import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { startOrigin } from "../testing/origin.ts";
import { download, downloadLimits } from "./download.ts";
import { type Outbound, outbound } from "./outbound.ts";

async function fetched(url: string, wayOut: Outbound, signal = new AbortController().signal): Promise<string> {
  await using dir = tempDir();
  await download({ url, sha512: "" }, join(dir.path, "file"), signal, downloadLimits, wayOut);
  return await readFile(join(dir.path, "file"), "utf8");
}

test.each([
  ["https://files.example/a/b%20c?v=1", "https://mirror.example/m/files.example/a/b%20c?v=1"],
  ["http://me:secret@files.example:8080/../k", "https://mirror.example/m/files.example:8080/k"],
  ["https://mirror.example/own/k", "https://mirror.example/own/k"],
])("the mirror has %s at %s", (named, located) => {
  expect(outbound({}, "https://mirror.example/m/").locate(new URL(named)).href).toBe(located);
});

test("a file comes from the mirror, with the mirror's login, and a failure names the mirror's URL", async () => {
  await using origin = await startOrigin();
  await using mirror = await startOrigin();
  const url = origin.serve("/kernel", "from the origin");
  const base = new URL(
    mirror.serve(`/${url.slice(7)}`, ({ headers }, response) => response.end(headers.authorization)),
  );
  const wayOut = outbound({}, `http://site:hunter2@${base.host}`);
  expect(await fetched(url.replace("//", "//me:other@"), wayOut)).toBe(`Basic ${btoa("site:hunter2")}`);
  await expect(fetched(`${url}2`, wayOut)).rejects.toThrow(`Cannot fetch ${base.href}2: the server answered 404`);
  expect(origin.requests("/kernel")).toBe(0);
});

test("a proxy needs no scheme, gets its login, and is skipped for NO_PROXY", async () => {
  await using origin = await startOrigin();
  await using proxy = await startOrigin();
  const url = origin.serve("/kernel", "direct");
  proxy.serve(url, ({ headers }, response) => response.end(headers["proxy-authorization"]));
  const HTTP_PROXY = `me:p%40ss@${new URL(proxy.serve("/", "")).host}`;
  expect(await fetched(url, outbound({ HTTP_PROXY }))).toBe(`Basic ${btoa("me:p@ss")}`);
  expect(await fetched(url, outbound({ HTTP_PROXY, NO_PROXY: "files.example 127.0.0.1" }))).toBe("direct");
});

test("a proxy that refuses a tunnel is named, and a silent one does not hold up a stop", async () => {
  const stop = new AbortController();
  let tunnels = 0;
  await using proxy = createServer((socket) =>
    socket.once("data", () => {
      if (++tunnels === 1) socket.end("HTTP/1.1 407 No\r\n\r\n");
      else stop.abort();
      hangUp.defer(() => void socket.destroy());
    }),
  );
  using hangUp = new DisposableStack();
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const address = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const wayOut = outbound({ HTTPS_PROXY: address });
  await expect(fetched(`https://${address}/k`, wayOut)).rejects.toThrow("the proxy answered 407. Check HTTPS_PROXY");
  await expect(fetched(`https://${address}/k`, wayOut, stop.signal)).rejects.toThrow("failed with an unknown error");
});

test.each(["socks5://me:hunter2@proxy:1080", "http://me:hunter2@", "http://me:hunter2%@proxy"])(
  "the proxy %s is refused without being quoted",
  (HTTPS_PROXY) => expect(() => outbound({ HTTPS_PROXY })).toThrow(/^HTTPS_PROXY is not the URL(?!.*hunter2)/),
);
