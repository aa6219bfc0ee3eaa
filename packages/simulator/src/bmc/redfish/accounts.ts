import { randomUUID } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { append } from "../firmware.ts";
import type { RedfishQuirks } from "./quirks.ts";
import { fault, link, paths, type Answer, type Json } from "./tree.ts";

export interface RedfishLogin {
  outcome: "accepted" | "wrong password" | "locked" | "no free session";
}

/** One account and its sessions. */
export class Accounts {
  /** Each try at a session, and each Basic authentication that failed. */
  readonly logins: RedfishLogin[] = [];
  readonly #account: { user: string; password: string };
  readonly #quirks: RedfishQuirks;
  readonly #sessions = new Map<string, { path: string; lastUse: number }>();
  #badLogins = 0;

  constructor(account: { user: string; password: string }, quirks: RedfishQuirks) {
    this.#account = account;
    this.#quirks = quirks;
  }

  /** By token. */
  live(): Map<string, { path: string; lastUse: number }> {
    for (const [token, { lastUse }] of this.#sessions) {
      if (performance.now() - lastUse > this.#quirks.sessionTimeoutMs) this.#sessions.delete(token);
    }
    return this.#sessions;
  }

  logIn({ UserName, Password }: Json): Answer {
    if (!this.#check(UserName, Password)) return fault(401, "ResourceAtUriUnauthorized", UserName, Password);
    const isFull = this.live().size >= this.#quirks.sessionSlots;
    append(this.logins, { outcome: isFull ? "no free session" : "accepted" });
    if (isFull) return fault(503, "SessionLimitExceeded");
    const [token, path] = [randomUUID(), `${paths.sessions}/${randomUUID()}`];
    this.#sessions.set(token, { path, lastUse: performance.now() });
    return { status: 201, headers: { "X-Auth-Token": token, Location: path }, body: link(path) };
  }

  logOut(path: string): Answer {
    const found = [...this.live()].find(([, session]) => session.path === path);
    return found && this.#sessions.delete(found[0]) ? { status: 204 } : fault(404, "ResourceMissingAtURI", path);
  }

  admits({ authorization, "x-auth-token": token }: IncomingHttpHeaders): boolean {
    const session = this.live().get(String(token));
    if (session) session.lastUse = performance.now();
    if (session || !authorization?.startsWith("Basic ")) return session !== undefined;
    const [user, ...rest] = Buffer.from(authorization.slice("Basic ".length), "base64").toString().split(":");
    return this.#check(user, rest.join(":"));
  }

  #check(user: unknown, password: unknown): boolean {
    const isLocked = this.#badLogins >= this.#quirks.lockAfterBadLogins;
    const isAdmitted = !isLocked && user === this.#account.user && password === this.#account.password;
    this.#badLogins = isAdmitted ? 0 : this.#badLogins + 1;
    if (!isAdmitted) append(this.logins, { outcome: isLocked ? "locked" : "wrong password" });
    return isAdmitted;
  }
}
