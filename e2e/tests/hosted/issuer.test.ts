import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { findProgram, tempDir } from "@ingot/local-cluster";
import { Issuer } from "@ingot/pki/issue";
import { expect, test } from "@jest/globals";

test("a CA that OpenSSL made, with an RSA key, issues certificates that OpenSSL accepts", async () => {
  await using dir = tempDir();
  const program = await findProgram("openssl");
  const openssl = (line: string) => promisify(execFile)(program, line.split(" "), { cwd: dir.path });
  await openssl("req -x509 -newkey rsa:2048 -nodes -subj /C=DE/O=Example/CN=etcd -keyout ca.key -out ca.crt");
  const [cert, key] = await Promise.all(["ca.crt", "ca.key"].map((name) => readFile(join(dir.path, name), "utf8")));
  const issued = await new Issuer({ cert, key }).issue({ commonName: "a", isClient: true, lifetimeMs: 60_000 });
  await writeFile(join(dir.path, "a.crt"), issued.cert);
  expect((await openssl("verify -purpose sslclient -CAfile ca.crt a.crt")).stdout).toBe("a.crt: OK\n");
  expect(() => new Issuer({ cert, key: issued.key })).toThrow("has no certificate that its key belongs to");
  expect(() => new Issuer(issued)).toThrow("may not sign others");
  expect(() => new Issuer({ cert, key: "junk" })).toThrow("is not PEM");
});
