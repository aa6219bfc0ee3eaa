import { EventEmitter, once } from "node:events";
import {
  createSecureServer,
  type Http2SecureServer,
  type Http2ServerRequest,
  type Http2ServerResponse,
} from "node:http2";
import type { Socket } from "node:net";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code, ConnectError, createConnectRouter, type HandlerContext } from "@connectrpc/connect";
import { universalRequestFromNodeRequest, universalResponseToNodeResponse } from "@connectrpc/connect-node";
import { reservePort } from "@ingot/local-cluster";
import { createTlsIdentity, pinOf, type TlsIdentity } from "@ingot/pki";
import * as proto from "@ingot/proto";

type OrderMessage = MessageInitShape<typeof proto.WatchOrdersResponseSchema>;

interface Requests {
  register: proto.RegisterRequest;
  refreshInventory: proto.RefreshInventoryRequest;
  reportAddresses: proto.ReportAddressesRequest;
  reportLinks: proto.ReportLinksRequest;
  watchOrders: proto.WatchOrdersRequest;
  beginWipe: proto.BeginWipeRequest;
  heartbeat: proto.HeartbeatRequest;
  reportWipe: proto.ReportWipeRequest;
  setBmc: proto.SetBmcRequest;
}

/** A real Connect server on TLS that records what agents say, and orders what a test tells it to. */
export class TestAgentApi implements AsyncDisposable {
  readonly calls: { method: keyof Requests; token: string; request: unknown }[] = [];
  /** Run after a call is recorded. One may wait, or throw the answer. */
  readonly before: Partial<Record<keyof Requests, () => void | Promise<void>>> = {};
  readonly sessionTokens = new Set<string>();
  bootToken = "boot-secret";
  setUpBmc = false;
  connections = 0;
  /** The address that each of them came from. */
  readonly callers: string[] = [];
  #identity: TlsIdentity;
  #standing: OrderMessage = { order: { case: "wait", value: { reason: "not accepted" } } };
  #server: Http2SecureServer | undefined;
  readonly #port: number;
  readonly #sockets = new Set<Socket>();
  readonly #news = new EventEmitter().setMaxListeners(0);
  #sequence = 0;

  static async start(): Promise<TestAgentApi> {
    const api = new TestAgentApi(await reservePort(), await createTlsIdentity({ commonName: "agent-api" }));
    await api.resume();
    return api;
  }

  private constructor(port: number, identity: TlsIdentity) {
    this.#port = port;
    this.#identity = identity;
  }

  get kernelArgs(): string {
    return `ingot.api=127.0.0.1:${this.#port} ingot.pins=${pinOf(this.#identity.cert)} ingot.token=${this.bootToken}`;
  }

  requests<M extends keyof Requests>(method: M): Requests[M][] {
    return this.calls.filter((call) => call.method === method).map(({ request }) => request as Requests[M]);
  }

  /** Sends a message on every stream, and to each that opens later. Without one, repeats the last. */
  send(message = this.#standing): void {
    this.#standing = message;
    this.#sequence++;
    this.#news.emit("news");
  }

  /** Ends as a killed process does. */
  async stop(): Promise<void> {
    const closed = this.#server?.[Symbol.asyncDispose]();
    this.#server = undefined;
    for (const socket of this.#sockets) socket.destroy();
    await closed;
  }

  async resume(identity = this.#identity): Promise<void> {
    this.#identity = identity;
    const server = (this.#server = createSecureServer(identity, this.#handler()));
    server.on("connection", (socket: Socket) => {
      this.connections++;
      this.callers.push(socket.remoteAddress ?? "");
      this.#sockets.add(socket.on("close", () => this.#sockets.delete(socket)));
    });
    await once(server.listen(this.#port, "127.0.0.1"), "listening");
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  async #receive(method: keyof Requests, request: unknown, { requestHeader }: HandlerContext): Promise<object> {
    const token = requestHeader.get("authorization")?.replace("Bearer ", "") ?? "";
    this.calls.push({ method, token, request });
    const valid = method === "register" ? token === this.bootToken : this.sessionTokens.has(token);
    if (!valid) throw new ConnectError(`${token} is no valid token`, Code.Unauthenticated);
    await this.before[method]?.();
    return {};
  }

  async *#watchOrders(request: unknown, call: HandlerContext): AsyncGenerator<OrderMessage> {
    await this.#receive("watchOrders", request, call);
    for (;;) {
      const sent = this.#sequence;
      yield this.#standing;
      if (sent === this.#sequence) await once(this.#news, "news", { signal: call.signal });
    }
  }

  // Connect's own adapter prints a stack trace whenever a client vanishes, which here is the point.
  #handler(): (request: Http2ServerRequest, response: Http2ServerResponse) => void {
    const { handlers } = createConnectRouter().service(proto.AgentService, {
      register: async (request, call) => {
        await this.#receive("register", request, call);
        const sessionToken = `session-secret-${this.calls.length}`;
        this.sessionTokens.add(sessionToken);
        return { serverName: "server-1", sessionToken };
      },
      beginWipe: async (request, call) => {
        await this.#receive("beginWipe", request, call);
        return { setUpBmc: this.setUpBmc, heartbeatIntervalMs: 50 };
      },
      reportWipe: async (request, call) => {
        await this.#receive("reportWipe", request, call);
        return { clean: request.disks.every(({ outcome }) => outcome.case !== "failed") };
      },
      watchOrders: (request, call) => this.#watchOrders(request, call),
      refreshInventory: (request, call) => this.#receive("refreshInventory", request, call),
      reportAddresses: (request, call) => this.#receive("reportAddresses", request, call),
      reportLinks: (request, call) => this.#receive("reportLinks", request, call),
      heartbeat: (request, call) => this.#receive("heartbeat", request, call),
      setBmc: (request, call) => this.#receive("setBmc", request, call),
    });
    return (request, response) => {
      handlers
        .find(({ requestPath }) => requestPath === request.url)?.(
          universalRequestFromNodeRequest(request, response, undefined, undefined),
        )
        .then((answer) => universalResponseToNodeResponse(answer, response))
        .catch(() => response.destroy());
    };
  }
}

export function wipeOrder(fields: MessageInitShape<typeof proto.WipeSchema> = {}): OrderMessage {
  return { order: { case: "wipe", value: { orderId: "order-one", method: proto.WipeMethod.FULL, ...fields } } };
}
