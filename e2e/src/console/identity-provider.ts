import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { join } from "node:path";
import { reservePort } from "@ingot/local-cluster";
import { createAuthority, Issuer } from "@ingot/pki/issue";

export interface IdentityProvider extends AsyncDisposable {
  issuer: string;
  caFile: string;
  clientId: string;
}

const encoded = (value: object): string => Buffer.from(JSON.stringify(value)).toString("base64url");

/** As much of an OpenID provider as a login takes. Whoever comes to it is `email`, in `groups`. */
export async function startIdentityProvider(dir: string, email: string, groups: string[]): Promise<IdentityProvider> {
  const [port, browserPort, clientId, caFile] = [
    await reservePort(),
    await reservePort(),
    "ingot",
    join(dir, "idp.pem"),
  ];
  const issuer = `https://127.0.0.1:${port}`;
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

  function idToken(): string {
    const iat = Math.floor(Date.now() / 1000);
    const claims = {
      iss: issuer,
      aud: clientId,
      sub: email,
      email,
      email_verified: true,
      groups,
      iat,
      exp: iat + 3600,
    };
    const signed = `${encoded({ alg: "RS256", kid: "1" })}.${encoded(claims)}`;
    return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
  }

  const documents: Record<string, () => object> = {
    "/.well-known/openid-configuration": () => ({
      ...{ issuer, jwks_uri: `${issuer}/keys`, token_endpoint: `${issuer}/token` },
      // In plain HTTP, so that the browser need trust no CA.
      authorization_endpoint: `http://127.0.0.1:${browserPort}/authorize`,
      id_token_signing_alg_values_supported: ["RS256"],
    }),
    "/keys": () => ({ keys: [{ ...publicKey.export({ format: "jwk" }), kid: "1", alg: "RS256", use: "sig" }] }),
    "/token": () => ({ token_type: "Bearer", access_token: "unused", id_token: idToken(), expires_in: 3600 }),
  };
  const answer: RequestListener = ({ url = "" }, response) => {
    const { pathname, searchParams } = new URL(url, issuer);
    const document = documents[pathname]?.();
    const result = new URLSearchParams({ code: "granted", state: searchParams.get("state") ?? "" });
    if (document) response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(document));
    else response.writeHead(302, { location: `${searchParams.get("redirect_uri") ?? ""}?${result.toString()}` }).end();
  };

  const authority = createAuthority("Provider");
  await writeFile(caFile, authority.cert);
  const identity = new Issuer(authority).issue({ commonName: "provider", hosts: ["127.0.0.1"], lifetimeMs: 3_600_000 });
  const servers = [
    createSecureServer(identity, answer).listen(port, "127.0.0.1"),
    createServer(answer).listen(browserPort, "127.0.0.1"),
  ];
  await Promise.all(servers.map((server) => once(server, "listening")));
  return {
    ...{ issuer, caFile, clientId },
    async [Symbol.asyncDispose]() {
      for (const server of servers) server.closeAllConnections();
      await Promise.all(servers.map((server) => server[Symbol.asyncDispose]()));
    },
  };
}
