import { expect, test } from "@jest/globals";
import { createHash, createPublicKey, X509Certificate } from "node:crypto";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { connect, createServer } from "node:tls";
import { createTlsIdentity, pinOf } from "./index.ts";

test("a client that trusts the certificate completes a handshake, and sees the pinned key", async () => {
  const identity = await createTlsIdentity({ commonName: "agent-api", hosts: ["127.0.0.1"] });
  await using server = createServer(identity, (socket) => socket.on("error", () => undefined).resume());
  await once(server.listen(0, "127.0.0.1"), "listening");

  const client = connect({ host: "127.0.0.1", port: (server.address() as AddressInfo).port, ca: identity.cert });
  await once(client, "secureConnect");
  const presented = client.getPeerX509Certificate();
  client.end();

  expect(pinOf(presented!)).toBe(pinOf(identity.cert));
});

test("the certificate is self-signed P-256, and names its hosts and no others", async () => {
  const { cert } = await createTlsIdentity({ commonName: "a, O=b", hosts: ["api.example", "10.0.0.1", "fd00::1"] });
  const parsed = new X509Certificate(cert);

  expect(parsed.verify(parsed.publicKey)).toBe(true);
  expect(parsed.publicKey.asymmetricKeyDetails?.namedCurve).toBe("prime256v1");
  expect(parsed.ca).toBe(false);
  expect(parsed.subject).toBe("CN=a\\, O=b");
  expect(parsed.subjectAltName).toBe("DNS:api.example, IP Address:10.0.0.1, IP Address:FD00:0:0:0:0:0:0:1");
});

test("a pin is the SHA-256 of the public key, and so differs between identities", async () => {
  const [one, other] = await Promise.all([1, 2].map(() => createTlsIdentity({ commonName: "same" })));
  const spki = createPublicKey(one.key).export({ type: "spki", format: "der" });

  expect(pinOf(one.cert)).toBe(createHash("sha256").update(spki).digest("base64url"));
  expect(pinOf(other.cert)).not.toBe(pinOf(one.cert));
});
