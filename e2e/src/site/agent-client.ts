import { randomBytes, randomUUID } from "node:crypto";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { ConnectError, Code, createClient, type CallOptions, type Client } from "@connectrpc/connect";
import { createConnectTransport, createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { AgentService, type InventorySchema, type WatchOrdersResponse } from "@ingot/proto";
import type { Stack } from "@ingot/stack";

export const randomMac = (): string => `02${randomBytes(5).toString("hex")}`.replace(/..(?!$)/g, "$&:");

export const bearer = (token: string): CallOptions => ({ headers: { authorization: `Bearer ${token}` } });

export function inventoryOf(uuid: string = randomUUID(), ...macs: string[]): MessageInitShape<typeof InventorySchema> {
  return {
    hostname: "by-hand",
    system: { uuid },
    disks: [{ deviceName: "/dev/sda", serial: "S1", sizeBytes: 1n << 30n }],
    interfaces: macs.map((mac, index) => ({ index, name: `eth${index}`, mac })),
  };
}

/** The name of the code that a call fails with, and its message. */
export async function refusalOf(call: Promise<unknown>): Promise<string> {
  const error = await call.then(
    () => undefined,
    (cause: unknown) => ConnectError.from(cause),
  );
  return error ? `${Code[error.code]}: ${error.rawMessage}` : "not refused";
}

/** Speaks to boot-service and agent-api by hand, to say what a sound agent never would. */
export class AgentClient implements Disposable {
  readonly rpc: Client<typeof AgentService>;
  readonly grpc: Client<typeof AgentService>;
  readonly #http: string;
  readonly #sessions: Http2SessionManager;

  constructor({ addresses }: Stack) {
    const baseUrl = `https://${addresses.agentApi}`;
    const sessionManager = new Http2SessionManager(baseUrl, {}, { rejectUnauthorized: false });
    this.#http = addresses.http;
    this.#sessions = sessionManager;
    this.rpc = createClient(AgentService, createConnectTransport({ baseUrl, httpVersion: "2", sessionManager }));
    this.grpc = createClient(AgentService, createGrpcTransport({ baseUrl, sessionManager }));
  }

  [Symbol.dispose](): void {
    this.#sessions.abort();
  }

  async script(uuid: string, mac: string): Promise<{ status: number; text: string }> {
    const response = await fetch(`http://${this.#http}/ipxe?${new URLSearchParams({ uuid, mac }).toString()}`);
    return { status: response.status, text: await response.text() };
  }

  async bootToken(uuid: string, mac: string): Promise<string> {
    const { text } = await this.script(uuid, mac);
    const token = /ingot\.token=(\S+)/.exec(text)?.[1];
    if (!token) throw new Error(`This machine is not due to boot the agent: ${text}`);
    return token;
  }

  async register(uuid: string, mac: string, ...otherMacs: string[]): Promise<{ name: string; session: CallOptions }> {
    const inventory = inventoryOf(uuid, mac, ...otherMacs);
    const { serverName, sessionToken } = await this.rpc.register(
      { inventory },
      bearer(await this.bootToken(uuid, mac)),
    );
    return { name: serverName, session: bearer(sessionToken) };
  }

  /** Follows the stream until an order of this kind stands. */
  async order(session: CallOptions, kind: WatchOrdersResponse["order"]["case"]): Promise<WatchOrdersResponse> {
    const done = new AbortController();
    try {
      for await (const response of this.rpc.watchOrders({}, { ...session, signal: done.signal })) {
        if (response.order.case === kind) return response;
      }
      throw new Error("The order stream ended.");
    } finally {
      done.abort();
    }
  }
}
