import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { create, type DescMessage, type DescService, type MessageInitShape } from "@bufbuild/protobuf";
import { anyPack } from "@bufbuild/protobuf/wkt";
import { type Client, Code, ConnectError, createClient } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { formatHostPort } from "@ingot/endpoint";
import { EventSinkService, ProvisionService } from "@ingot/proto/sidero";
import { type BootContext, type Endpoint, parseEndpoint } from "../boot-context.ts";
import { sourceFor } from "../link.ts";
import { sleep } from "../waiting.ts";

/** As Talos has them from its kernel arguments or its config. */
export interface LinkSettings {
  /** grpc://HOST:PORT?jointoken=TOKEN */
  api: string;
  /** HOST:PORT */
  events: string;
  /** tcp://HOST:PORT */
  logs: string;
}

export interface Tunnel {
  publish<T extends DescMessage>(schema: T, event: MessageInitShape<T>): Promise<void>;
  log(message: string): Promise<void>;
}

const PASSING = [Code.Unavailable, Code.ResourceExhausted, Code.Aborted, Code.DeadlineExceeded];

function newPublicKey(): string {
  const { x = "" } = generateKeyPairSync("x25519").publicKey.export({ format: "jwk" });
  return Buffer.from(x, "base64url").toString("base64");
}

/** Makes one call on a connection of its own, and outlasts an outage but not a refusal. */
async function call<S extends DescService, R>(
  { timing, say, signal }: BootContext,
  route: { service: S; from: string; to: Endpoint },
  use: (client: Client<S>) => Promise<R>,
): Promise<R> {
  const baseUrl = `http://${formatHostPort(route.to)}`;
  const createConnection = (): Socket => connect({ ...route.to, localAddress: route.from, signal });
  for (;;) {
    const sessionManager = new Http2SessionManager(baseUrl, {}, { createConnection });
    try {
      return await use(createClient(route.service, createGrpcTransport({ baseUrl, sessionManager })));
    } catch (error) {
      signal.throwIfAborted();
      const { code, message } = ConnectError.from(error);
      if (!PASSING.includes(code)) throw error;
      say(`${route.service.name}: ${message}`);
    } finally {
      sessionManager.abort();
    }
    await sleep(timing.retryMs, signal);
  }
}

/**
 * Asks for a tunnel with a new key, as Talos does at every boot. There is no WireGuard here: the machine just sends from
 * the address that it is given, so that must be one which this host can use.
 */
export async function openTunnel(context: BootContext, settings: LinkSettings): Promise<Tunnel> {
  const { hardware, link, signal } = context;
  const api = new URL(settings.api.includes("://") ? settings.api : `grpc://${settings.api}`);
  const request = {
    nodeUuid: hardware.smbios.system.uuid,
    nodePublicKey: newPublicKey(),
    joinToken: api.searchParams.get("jointoken") ?? undefined,
  };
  const to = parseEndpoint(api.host, link);
  const toApi = { service: ProvisionService, from: sourceFor(link, to.host), to };
  const { nodeAddressPrefix } = await call(context, toApi, (client) => client.provision(request));
  const from = nodeAddressPrefix.replace(/\/\d+$/, "");
  const toSink = { service: EventSinkService, from, to: parseEndpoint(settings.events, link) };
  const receiver = parseEndpoint(new URL(settings.logs).host, link);

  return {
    async publish(schema, event) {
      const data = anyPack(schema, create(schema, event));
      await call(context, toSink, (client) => client.publish({ data, id: randomUUID() }));
    },
    async log(msg) {
      const line = { facility: "kern", "talos-level": "info", "talos-time": new Date().toISOString(), msg };
      const socket = connect({ ...receiver, localAddress: from, signal }).end(`${JSON.stringify(line)}\n`);
      // Talos, too, drops what it cannot send.
      await once(socket.resume(), "close").catch(() => undefined);
    },
  };
}
