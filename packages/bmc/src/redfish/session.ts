import { BmcError, closedError } from "../error.ts";
import type { Control, Http, Reply, Request } from "./http.ts";
import { linkAt } from "./json.ts";
import { isAbsent, isSuccess, mentions, messageIds, refusal } from "./refusal.ts";

export const rootPath = "/redfish/v1/";

export interface SessionOptions {
  user: string;
  password: string;
  beforeSend?: (() => void) | undefined;
}

interface Login {
  headers: Record<string, string>;
  /** What to delete to log out. Basic authentication has none. */
  path?: string | undefined;
}

/** How long closing waits for a login that is under way, and then for the logout. */
const goodbyeMs = 5000;

/** Keeps at most one session, opened on demand. It outlives failures, since only a logout frees the BMC's slot. */
export class Session implements AsyncDisposable {
  readonly #http: Http;
  readonly #options: SessionOptions;
  readonly #basic: Login;
  readonly #closing = new AbortController();
  readonly #givingUp = new AbortController();
  readonly #control: Control;
  #login: Login | undefined;
  #underWay: Promise<unknown> = Promise.resolve();

  constructor(http: Http, options: SessionOptions) {
    this.#http = http;
    this.#options = options;
    this.#control = { cancel: this.#closing.signal, beforeSend: options.beforeSend };
    const pair = Buffer.from(`${options.user}:${options.password}`).toString("base64");
    this.#basic = { headers: { Authorization: `Basic ${pair}` } };
  }

  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  send(request: Request): Promise<Reply> {
    const reply = this.#send(request);
    this.#underWay = reply.catch(() => undefined);
    return reply;
  }

  /** The next request logs in again. */
  async end(): Promise<void> {
    await (this.#underWay = this.#logOut());
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closing.abort();
    const timer = setTimeout(() => this.#givingUp.abort(), goodbyeMs);
    await this.#underWay;
    clearTimeout(timer);
    await this.#logOut();
    this.#http.close();
  }

  async #send(request: Request): Promise<Reply> {
    if (this.closing.aborted) throw closedError();
    const mayHaveExpired = this.#login !== undefined && this.#login.headers !== this.#basic.headers;
    const { headers } = (this.#login ??= await this.#logIn());
    const reply = await this.#http.send({ ...request, headers: { ...request.headers, ...headers } }, this.#control);
    if (reply.status !== 401) return reply;
    await this.#logOut();
    if (mayHaveExpired) return this.#send(request);
    throw this.#rejected(reply);
  }

  async #logIn(): Promise<Login> {
    const { host } = this.#http.origin;
    const root = await this.#http.send({ method: "GET", link: rootPath }, this.#control);
    if (isAbsent(root) || (isSuccess(root) && root.body === undefined)) {
      throw new BmcError(
        "BadResponse",
        `${host} has no Redfish service at ${rootPath}. Check the endpoint, and that Redfish is on.`,
      );
    }
    // The root should be open to all. Where it is not, the sessions are sought in their usual place.
    const isLocked = root.status === 401;
    if (!isLocked && !isSuccess(root)) throw refusal(host, "show its service root", root);
    const link = isLocked ? `${rootPath}SessionService/Sessions` : linkAt(root.body, "Links", "Sessions");
    if (link === undefined) return this.#basic;

    // Closing does not cut this short: only its answer says which session to close.
    const body = { UserName: this.#options.user, Password: this.#options.password };
    const reply = await this.#http.send({ method: "POST", link, body }, { cancel: this.#givingUp.signal });
    if (isAbsent(reply)) return this.#basic;
    if (mentions(reply, /SessionLimitExceeded/)) {
      throw new BmcError(
        "Busy",
        `The BMC at ${host} has no free session. Close other tools' sessions, or wait for them to time out.`,
      );
    }
    // BMCs disagree on the status for a wrong password, and to try one again soon would lock the account.
    if ([400, 401, 403].includes(reply.status)) throw this.#rejected(reply);
    if (!isSuccess(reply)) throw refusal(host, "open a session", reply);

    const token = reply.headers["x-auth-token"];
    const place = reply.headers.location ?? linkAt(reply.body);
    return {
      headers: typeof token === "string" ? { "X-Auth-Token": token } : this.#basic.headers,
      // Behind a port forward, a BMC names itself by an address that is not ours to use.
      path: place && URL.parse(place, this.#http.origin.href)?.pathname,
    };
  }

  /** If the BMC is gone, its own time-out frees the slot. */
  async #logOut(): Promise<void> {
    const login = this.#login;
    this.#login = undefined;
    if (!login?.path) return;
    const request: Request = { method: "DELETE", link: login.path, headers: login.headers };
    await this.#http.send(request, { cancel: AbortSignal.timeout(goodbyeMs) }).catch(() => undefined);
  }

  #rejected(reply: Reply): BmcError {
    return new BmcError(
      "CredentialsRejected",
      `The BMC at ${this.#http.origin.host} rejected the login${messageIds(reply.body)}. ` +
        "Correct the user name and password, or unlock the account on the BMC.",
    );
  }
}
