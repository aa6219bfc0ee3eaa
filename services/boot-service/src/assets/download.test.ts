import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import type { RequestListener } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { getCACertificates, setDefaultCACertificates } from "node:tls";
import { reservePort, tempDir } from "@ingot/local-cluster";
import { createTlsIdentity } from "@ingot/pki";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { type Origin, startOrigin } from "../testing/origin.ts";
import { download, type DownloadLimits, downloadLimits } from "./download.ts";

let origin: Origin;
beforeAll(async () => void (origin = await startOrigin()));
afterAll(() => origin[Symbol.asyncDispose]());

const sha512 = createHash("sha512").update("kernel").digest("hex");
const redirect =
  (location: string): RequestListener =>
  (_, response) =>
    response.writeHead(302, { location }).end();
const unframed: RequestListener = (request) => request.socket.end("HTTP/1.0 200 OK\r\n\r\nkernel");

/** The file's content, or the error. A failure must leave nothing behind. */
async function attempt(url: string, checksum = "", limits: Partial<DownloadLimits> = {}): Promise<string> {
  await using dir = tempDir();
  const path = join(dir.path, "file");
  try {
    await download({ url, sha512: checksum }, path, new AbortController().signal, { ...downloadLimits, ...limits });
  } catch (error) {
    expect(await readdir(dir.path)).toEqual([]);
    return `${error.reason}: ${error.message}`;
  }
  expect(await readdir(dir.path)).toEqual(["file"]);
  return await readFile(path, "utf8");
}

test("follows redirects, and takes a checksum in either case", async () => {
  origin.serve("/target", "kernel");
  expect(await attempt(origin.serve("/moved", redirect("/target")), sha512.toUpperCase())).toBe("kernel");
});

test("sends a login to its own server, and not on to another", async () => {
  await using other = await startOrigin();
  const echo: RequestListener = (request, response) => response.end(request.headers.authorization ?? "none");
  const withLogin = (url: string) => url.replace("//", "//me:pw@");
  expect(await attempt(withLogin(origin.serve("/login", echo)))).toBe(`Basic ${btoa("me:pw")}`);
  expect(await attempt(withLogin(origin.serve("/away", redirect(other.serve("/login", echo)))))).toBe("none");
});

test("takes a file whose end is not marked only with a checksum", async () => {
  const url = origin.serve("/unframed", unframed);
  expect([await attempt(url, sha512), await attempt(url)]).toEqual(["kernel", expect.stringMatching(/Set sha512/)]);
});

test.each<[string, RequestListener, Partial<DownloadLimits>, RegExp]>([
  ["another file", (_, response) => response.end("other"), {}, /^ChecksumMismatch: .*its SHA-512 is [\da-f]{128}/],
  ["an error", (_, response) => response.writeHead(503).end("kernel"), {}, /^DownloadFailed: .*answered 503/],
  ["part of a file", (_, response) => response.writeHead(206).end("kernel"), {}, /answered 206/],
  ["an empty file", (_, response) => response.end(), {}, /is empty/],
  ["a broken stream", (_, response) => response.write("ker", () => response.destroy()), {}, /broke off/],
  ["a redirect loop", redirect("/bad"), {}, /more than 10 times/],
  ["a redirect to a local file", redirect("file:///kernel"), {}, /other than http or https/],
  ["a declared size over the limit", (_, response) => response.end("kernel"), { maxBytes: 5 }, /^TooLarge/],
  ["a stream over the limit", (_, response) => response.write("kernel"), { maxBytes: 5 }, /^TooLarge/],
  ["silence", () => undefined, { idleMs: 50 }, /silent for 0.05 s/],
  ["silence half-way", (_, response) => response.write("ker"), { idleMs: 50 }, /silent for 0.05 s/],
  ["a download that never ends", (_, response) => response.write("ker"), { totalMs: 50 }, /took over 0.05 s/],
])("refuses %s, and keeps the URL's secrets", async (_, handler, limits, message) => {
  const url = `${origin.serve("/bad", handler).replace("//", "//me:secret@")}?signature=secret`;
  const result = await attempt(url, sha512, limits);
  expect(result).toMatch(message);
  expect(result).not.toContain("secret");
});

test("names a URL that is unusable and a server that is not there", async () => {
  expect(await attempt("file:///kernel")).toMatch(/^InvalidURL/);
  expect(await attempt(`http://127.0.0.1:${await reservePort()}/kernel`)).toMatch(/ECONNREFUSED/);
});

test("uses https only with a trusted certificate, and leaves it only with a checksum", async () => {
  const identity = await createTlsIdentity({ commonName: "origin", hosts: ["127.0.0.1"] });
  const plain = origin.serve("/plain", "kernel");
  await using server = createServer(identity, (request, response) =>
    request.url === "/away" ? redirect(plain)(request, response) : response.end("kernel"),
  );
  const port = await reservePort();
  await once(server.listen(port, "127.0.0.1"), "listening");
  const url = `https://127.0.0.1:${port}`;
  expect(await attempt(url)).toMatch(/SELF_SIGNED_CERT/);

  const trusted = getCACertificates();
  setDefaultCACertificates([identity.cert]);
  try {
    expect(await attempt(url)).toBe("kernel");
    expect(await attempt(`${url}/away`)).toMatch(/from https to http/);
    expect(await attempt(`${url}/away`, sha512)).toBe("kernel");
  } finally {
    setDefaultCACertificates(trusted);
  }
});
