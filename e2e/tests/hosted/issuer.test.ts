import { execFile } from "node:child_process";
import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { isIP } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { findProgram, runTool, tempDir } from "@ingot/local-cluster";
import { createAuthority, Issuer } from "@ingot/pki/issue";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";

test("a CA that OpenSSL made, with an RSA key, issues certificates that OpenSSL accepts", async () => {
  await using dir = tempDir();
  const program = await findProgram("openssl");
  const openssl = (line: string) => promisify(execFile)(program, line.split(" "), { cwd: dir.path });
  await openssl("req -x509 -newkey rsa:2048 -nodes -subj /C=DE/O=Example/CN=etcd -keyout ca.key -out ca.crt");
  const [cert, key] = await Promise.all(["ca.crt", "ca.key"].map((name) => readFile(join(dir.path, name), "utf8")));
  const issued = new Issuer({ cert, key }).issue({ commonName: "a", isClient: true, lifetimeMs: 60_000 });
  await writeFile(join(dir.path, "a.crt"), issued.cert);
  expect((await openssl("verify -purpose sslclient -CAfile ca.crt a.crt")).stdout).toBe("a.crt: OK\n");
  expect(() => new Issuer({ cert, key: issued.key })).toThrow("has no certificate that its key belongs to");
  expect(() => new Issuer(issued)).toThrow("may not sign others");
  expect(() => new Issuer({ cert, key: "junk" })).toThrow("is not PEM");
});

test("OpenSSL reads back whatever a certificate was asked to say, and checks it strictly", async () => {
  const ca = createAuthority("kubernetes");
  const issuer = new Issuer(ca);
  const word = fc.stringMatching(/^[a-zA-Z0-9:é-]{1,60}$/);
  const hosts = fc.array(fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6()), { maxLength: 70 });
  const years = fc.integer({ min: 1, max: 100 });
  await fc.assert(
    fc.property(word, word, hosts, years, (commonName, organization, hosts, years) => {
      const lifetimeMs = years * 365 * 86_400_000;
      const { cert, key } = issuer.issue({ commonName, organization, hosts, isClient: true, lifetimeMs });
      const read = new X509Certificate(cert);
      expect(read.subject).toBe(`O=${organization}\nCN=${commonName}`);
      expect(hosts.filter((host) => !(isIP(host) ? read.checkIP(host) : read.checkHost(host)))).toEqual([]);
      expect(Math.abs(read.validToDate.getTime() - Date.now() - lifetimeMs)).toBeLessThan(60_000);
      expect([
        read.checkPrivateKey(createPrivateKey(key)),
        read.verify(new X509Certificate(ca.cert).publicKey),
      ]).toEqual([true, true]);
    }),
    { seed: 9, numRuns: 50 },
  );

  await using dir = tempDir();
  await writeFile(join(dir.path, "ca.crt"), ca.cert);
  await writeFile(join(dir.path, "a.crt"), issuer.issue({ commonName: "a", hosts: ["a"], lifetimeMs: 60_000 }).cert);
  const args = "verify -x509_strict -purpose sslserver -CAfile ca.crt a.crt".split(" ");
  expect(await runTool(await findProgram("openssl"), args, { cwd: dir.path })).toBe("a.crt: OK\n");
});
