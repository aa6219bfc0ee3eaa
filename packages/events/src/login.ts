import { type Authenticator, credsAuthenticator, tokenAuthenticator, usernamePasswordAuthenticator } from "nats";

export type NatsLogin = { user: string; password: string } | { token: string } | { creds: string };

/** Reads a login from the keys of a Secret. Undefined if they hold none. */
export function natsLoginFrom(valueOf: (key: string) => string | undefined): NatsLogin | undefined {
  // A Secret made from a file usually ends in a line break.
  const [user, password, token] = ["user", "password", "token"].map((key) => valueOf(key)?.replace(/\r?\n$/, ""));
  if (user && password) return { user, password };
  if (token) return { token };
  const creds = valueOf("creds");
  return creds ? { creds } : undefined;
}

export function authenticatorFor(login: NatsLogin): Authenticator {
  if ("creds" in login) return credsAuthenticator(new TextEncoder().encode(login.creds));
  if ("token" in login) return tokenAuthenticator(login.token);
  return usernamePasswordAuthenticator(login.user, login.password);
}
