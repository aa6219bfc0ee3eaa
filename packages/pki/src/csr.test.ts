import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { createCsr, CsrError, nodeSubject, readCsr } from "./csr.ts";
import { x509 } from "./x509.ts";

const names = { subject: nodeSubject("a,O=system:masters"), hosts: ["a.example", "10.0.0.1", "fd00::1"] };
const pemOf = (der: Uint8Array) =>
  `-----BEGIN CERTIFICATE REQUEST-----\n${Buffer.from(der).toString("base64")}\n-----END CERTIFICATE REQUEST-----\n`;

async function withExtensions(...extensions: InstanceType<typeof x509.Extension>[]) {
  const signingAlgorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  const keys = await crypto.subtle.generateKey(signingAlgorithm, true, ["sign", "verify"]);
  return readCsr(
    (
      await x509.Pkcs10CertificateRequestGenerator.create({ name: "CN=a", keys, signingAlgorithm, extensions })
    ).toString("pem"),
  );
}
const san = (type: "dns" | "url", value: string) => new x509.SubjectAlternativeNameExtension([{ type, value }]);

test("names come back as they were given, and stay text", async () => {
  expect(await readCsr((await createCsr(names)).csr)).toEqual(names);
});

test("a second block, a second list of names and any other extension are refused", async () => {
  const { csr } = await createCsr(names);
  await expect(readCsr(csr + csr)).rejects.toThrow("is not one PEM block");
  await expect(withExtensions(san("dns", "a"), san("dns", "b"))).rejects.toThrow("asks for more");
  await expect(withExtensions(new x509.BasicConstraintsExtension(true))).rejects.toThrow("asks for more");
});

test("a name of another type passes for no host", async () => {
  expect((await withExtensions(san("url", "a"))).hosts).toEqual(["url:a"]);
  expect((await withExtensions(san("dns", "10.0.0.1"))).hosts).toEqual(["dns:10.0.0.1"]);
});

test("a changed byte gives a CsrError, or the same names", async () => {
  const der = Buffer.from((await createCsr(names)).csr.replace(/-----.*-----/g, ""), "base64");
  const property = fc.asyncProperty(fc.nat(der.length - 1), fc.integer({ min: 1, max: 255 }), async (at, bits) => {
    const result = await readCsr(pemOf(der.with(at, der[at]! ^ bits))).catch((error: unknown) => error);
    if (!(result instanceof CsrError)) expect(result).toEqual(names);
  });
  await fc.assert(property, { seed: 8, numRuns: 200 });
});
