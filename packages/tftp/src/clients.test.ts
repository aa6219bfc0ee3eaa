import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { eventually, findProgram, reservePort, tempDir } from "@ingot/local-cluster";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { fetchTftp, probeTftpSize } from "./client.ts";
import { type LoopbackServer, startLoopbackServer } from "./testing/loopback-server.ts";

const host = "127.0.0.1";
const files = {
  program: randomBytes(200_001),
  exact: randomBytes(1468 * 512),
  lines: Buffer.from("one\ntwo\r\nthree\rfour\n".repeat(100)),
  // More than 65,535 blocks of 8 bytes.
  long: randomBytes(8 * 66_000 + 3),
};
type Name = keyof typeof files;

const dir = tempDir();
let server: LoopbackServer;
beforeAll(async () => void (server = await startLoopbackServer(files)));
afterAll(async () => {
  server.close();
  await dir[Symbol.asyncDispose]();
});

describe("other people's clients fetch the right bytes", () => {
  const atftp = (...options: string[]) => [
    ...options.flatMap((option) => ["--option", option]),
    ...["-g", "-r", "NAME", "-l", "OUT", host, "PORT"],
  ];
  const url = `tftp://${host}:PORT/NAME`;
  test.each<["curl" | "atftp" | "tftp", Name, string[]]>([
    ["curl", "program", ["-sS", "--noproxy", "*", "-o", "OUT", url]],
    ["curl", "exact", ["-sS", "--noproxy", "*", "--tftp-blksize", "8192", "-o", "OUT", url]],
    ["atftp", "program", atftp()],
    ["atftp", "exact", atftp("blksize 1468", "tsize 0", "timeout 20", "windowsize 8")],
    ["atftp", "long", atftp("blksize 8", "windowsize 16")],
    ["tftp", "program", ["-m", "binary", host, "PORT", "-c", "get", "NAME", "OUT"]],
    ["tftp", "lines", ["-m", "netascii", host, "PORT", "-c", "get", "NAME", "OUT"]],
  ])("%s fetches %s with %j", async (program, name, args) => {
    const out = join(dir.path, `${program}-${name}`);
    const values: Record<string, string> = { NAME: name, OUT: out, PORT: String(server.port) };
    const filled = args.map((arg) => arg.replace(/NAME|OUT|PORT/g, (key) => values[key]));
    await promisify(execFile)(await findProgram(program), filled);
    expect(files[name].equals(await readFile(out))).toBe(true);
  });
});

describe("our client", () => {
  const from = (file: string) => ({ host, port: server.port, file });

  test.each<[Name, object]>([
    ["program", {}],
    ["exact", { blksize: 9000, tsize: 0, windowsize: 4 }],
    ["long", { blksize: 8, windowsize: 16 }],
  ])("fetches %s with %j", async (name, options) => {
    expect(files[name].equals(await fetchTftp({ ...from(name), options }))).toBe(true);
  });

  test("asks for a size and cancels", async () => {
    expect(await probeTftpSize(from("program"))).toBe(files.program.length);
    await eventually(() => expect(server.outcomes).toContain("probed"));
  });

  test.each([1, 8])("gets through lost and doubled packets with a window of %i", async (windowsize) => {
    let count = 0;
    const lossy = await startLoopbackServer(files, () => ([2, 41].includes(++count) ? 0 : count % 7 === 0 ? 2 : 1));
    try {
      const options = { blksize: 1468, windowsize };
      expect(files.program.equals(await fetchTftp({ host, port: lossy.port, file: "program", options }))).toBe(true);
    } finally {
      lossy.close();
    }
  });

  test("reports a refusal, a file that is too large, silence and an abort", async () => {
    await expect(fetchTftp(from("absent"))).rejects.toMatchObject({ name: "TftpError", code: 1 });
    await expect(fetchTftp({ ...from("program"), maxBytes: 1000 })).rejects.toThrow("larger than 1000 bytes");
    const silent = { host, port: await reservePort(), file: "program" };
    await expect(fetchTftp({ ...silent, retryMs: 5, retries: 1 })).rejects.toThrow("does not answer");
    await expect(fetchTftp({ ...silent, signal: AbortSignal.timeout(5) })).rejects.toHaveProperty(
      "name",
      "TimeoutError",
    );
  });
});
