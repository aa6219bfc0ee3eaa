import { type Client, Code, ConnectError, createClient } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import type { TlsIdentity } from "@ingot/pki";
import { Auth, KV, Lease } from "@ingot/proto/etcd";
import { callMs, failed } from "../store.ts";

export interface Member {
  kv: Client<typeof KV>;
  lease: Client<typeof Lease>;
  auth: Client<typeof Auth>;
}

const refusals = /^(etcdserver|auth|mvcc): /;
/** etcd refuses a request if any user or role changed while it was on its way, and a stream or connection may be cut. */
const passing =
  /revision in header is old|revision of auth store is old|Premature close|stream closed|ECONNRESET|EPIPE|socket disconnected/;
const maxRepeats = 10;

/** One login to the members of one etcd. */
export class EtcdClient implements Disposable {
  readonly #members: (Member & { endpoint: string; sessions: Http2SessionManager })[];
  #preferred = 0;

  constructor(endpoints: readonly string[], ca: string | undefined, identity: TlsIdentity | undefined) {
    this.#members = endpoints.map((endpoint) => {
      const baseUrl = `https://${endpoint}`;
      const sessions = new Http2SessionManager(baseUrl, {}, { ca, ...identity });
      const transport = createGrpcTransport({ baseUrl, sessionManager: sessions, defaultTimeoutMs: callMs });
      const [kv, lease] = [createClient(KV, transport), createClient(Lease, transport)];
      return { endpoint, sessions, kv, lease, auth: createClient(Auth, transport) };
    });
  }

  /** Tries each member until one answers, so the request must be safe to repeat. */
  async call<T>(request: (member: Member) => Promise<T>): Promise<T> {
    for (let [at, tried, repeats] = [this.#preferred, 0, 0]; ;) {
      const member = this.#members[at];
      if (!member) throw failed("etcd", new Error("it has no endpoint"));
      try {
        const answer = await request(member);
        this.#preferred = at;
        return answer;
      } catch (error) {
        const { code, rawMessage } = ConnectError.from(error);
        const isSilent = !refusals.test(rawMessage);
        // A call on a connection that failed may say only that it was closed.
        const cause = ConnectError.from((isSilent && member.sessions.error()) || error).rawMessage;
        if (passing.test(cause) && ++repeats < maxRepeats) continue;
        // One that has gone quiet would otherwise be used again.
        if (code === Code.DeadlineExceeded) member.sessions.abort();
        if (!(isSilent || code === Code.Unavailable) || ++tried === this.#members.length) {
          throw failed(`etcd at ${member.endpoint}`, new Error(cause));
        }
        at = (at + 1) % this.#members.length;
      }
    }
  }

  /** Like `call`, but gives undefined if etcd's refusal has these words. */
  async unless<T>(refusal: RegExp, request: (member: Member) => Promise<T>): Promise<T | undefined> {
    return this.call((member) =>
      request(member).catch((error: unknown) => {
        if (refusal.test(ConnectError.from(error).rawMessage)) return undefined;
        throw error;
      }),
    );
  }

  [Symbol.dispose](): void {
    for (const { sessions } of this.#members) sessions.abort();
  }
}
