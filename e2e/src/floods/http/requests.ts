import { once } from "node:events";
import { createServer, get, type IncomingMessage } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { connect as connectTls } from "node:tls";
import { environments } from "@ingot/api";
import { eventually, reservePort } from "@ingot/local-cluster";
import { AgentService } from "@ingot/proto";
import { figure } from "../../bench/benchmark.ts";
import type { Site } from "../../site/index.ts";
import { type Flood, floodAddress, loopback, portOf } from "../flood.ts";
import { Load } from "../load.ts";
import { metricOf } from "../../measure/metrics.ts";
import { anyProtocol, http1, http2, type Nuisance } from "./nuisances.ts";

const reserved = async (): Promise<string> => `${loopback}:${await reservePort()}`;
const [agentApi, relay, legacy, link] = [await reserved(), await reserved(), await reserved(), await reserved()];
const [events, logs] = [await reservePort(), await reservePort()];
/** link-service's own address in the stack's stand-in for the tunnel. */
const inTunnel = "127.83.0.1";

const largeFile = "/env/large/initramfs.xz";
const largeBytes = 16 * 2 ** 20;

interface Listener {
  address: string;
  path: string;
  nuisances: Record<string, Nuisance>;
  /** The protocol to ask for, if it has TLS. */
  tls?: "h2" | "http/1.1";
}

function listenersOf({ stack: { addresses, services } }: Site): Listener[] {
  const register = `/${AgentService.typeName}/Register`;
  const [createServer, provision] = ["/api.Agent/CreateServer", "/sidero.link.ProvisionService/Provision"];
  const plain = [
    addresses.http,
    addresses.metadata,
    agentApi,
    relay,
    legacy,
    link,
    `${inTunnel}:${events}`,
    `${inTunnel}:${logs}`,
  ];
  return [
    ...plain.map((address) => ({ address, path: "", nuisances: anyProtocol })),
    ...[largeFile, "/configdata"].map((path) => ({ address: addresses.http, path, nuisances: http1 })),
    ...[createServer, provision].map((path) => ({ address: addresses.http, path, nuisances: http2 })),
    { address: addresses.metadata, path: "/installed", nuisances: http1 },
    // boot-service is on its node's network, so machines can reach this port too.
    { address: services["boot-service"].health, path: "/metrics", nuisances: http1 },
    { address: agentApi, path: register, nuisances: http1, tls: "http/1.1" },
    ...[agentApi, relay].map((address) => ({ address, path: register, nuisances: http2, tls: "h2" as const })),
    { address: legacy, path: createServer, nuisances: http2 },
    { address: link, path: provision, nuisances: http2 },
    { address: `${inTunnel}:${events}`, path: "/sidero.link.events.EventSinkService/Publish", nuisances: http2 },
  ];
}

/** An Environment whose initrd is too large for a connection's buffers. */
async function addLargeFile({ kube, stack }: Site): Promise<AsyncDisposable> {
  const origin = createServer((_, response) => response.end(Buffer.alloc(largeBytes)));
  await once(origin.listen(0, loopback), "listening");
  const url = `http://${loopback}:${(origin.address() as AddressInfo).port}/`;
  await kube.create(environments, { metadata: { name: "large" }, spec: { kernel: { url }, initrd: { url } } });
  await eventually(async () => {
    const { status } = await fetch(`http://${stack.addresses.http}${largeFile}`, { method: "HEAD" });
    if (status !== 200) throw new Error(`${largeFile} is answered with ${status}.`);
  });
  return origin;
}

export const requests: Flood = {
  summary: "Slow, oversized and abandoned requests at every HTTP and RPC listener, and more connections than fit",
  set: ({ connections }) => ({
    "agent-api": { port: portOf(agentApi), "legacy-port": portOf(legacy), "allow-legacy-agent": true },
    "link-service": { port: portOf(link), "events-port": events, "logs-port": logs },
    // As in the chart, the real machine reaches agent-api through the relay.
    "boot-service": {
      "max-http-connections": connections,
      "agent-api-port": portOf(relay),
      "agent-api-upstream": agentApi,
      "agent-api-address": relay,
    },
  }),
  memoryMiB: { "boot-service": 600, "agent-api": 600, "link-service": 400 },
  async run({ site, sizes, random, signal, realBoot }) {
    await using _origin = await addLargeFile(site);
    await using load = new Load(signal);
    const opened = new Map<Listener, number>();

    async function pester(listener: Listener, nuisance: Nuisance, localAddress: string): Promise<void> {
      const { address, path, tls } = listener;
      const to = { host: address.slice(0, address.indexOf(":")), port: portOf(address), localAddress };
      const socket: Socket = tls ? connectTls({ ...to, ALPNProtocols: [tls], rejectUnauthorized: false }) : connect(to);
      socket.once(tls ? "secureConnect" : "connect", () => {
        opened.set(listener, (opened.get(listener) ?? 0) + 1);
        nuisance(socket, path, random);
      });
      const closed = new Promise((resolve) => socket.on("error", () => undefined).once("close", resolve));
      open.add(socket);
      await closed;
      open.delete(socket);
    }
    const open = new Set<Socket>();
    load.signal.addEventListener("abort", () => open.forEach((socket) => socket.destroy()));

    const listeners = listenersOf(site);
    const copies = Math.ceil(sizes.connections / 2500);
    for (const listener of listeners) {
      for (const nuisance of Object.values(listener.nuisances)) {
        for (let copy = 0; copy < copies; copy++)
          load.repeat(() => pester(listener, nuisance, floodAddress(copy + 1)), 5000);
      }
      await sleep(20);
    }
    // One address takes all the room that is left, and keeps coming back.
    const bootHttp = { address: site.stack.addresses.http, path: largeFile, nuisances: {} };
    for (let count = 0; count < sizes.connections * 1.2; count++) {
      const nuisance = count % 100 === 0 ? http1.neverReads : http1.slowHeaders;
      load.repeat(() => pester(bootHttp, nuisance, floodAddress(0)), 1000);
      if (count % 200 === 0) await sleep(20);
    }
    const turnedAway = (): Promise<number> =>
      metricOf(site.stack.services["boot-service"], "ingot_boot_drops_total", 'protocol="http"', 'reason="busy"');
    await load.until(async () => listeners.every((listener) => opened.has(listener)) && (await turnedAway()) > 0);

    const clients = Math.min(200, Math.floor(sizes.connections / 10));
    const download = async (): Promise<boolean> => {
      // Not `fetch`, which might reuse an idle connection just as that gives way.
      const asking = get(`http://${bootHttp.address}/tftp/undionly.kpxe`, { agent: false, signal });
      const [response] = (await once(asking, "response")) as [IncomingMessage];
      return (await buffer(response)).length > 0 && response.statusCode === 200;
    };
    const [, downloads] = await Promise.all([
      realBoot(),
      Promise.allSettled(Array.from({ length: clients }, download)),
    ]);
    const served = downloads.filter((each) => each.status === "fulfilled" && each.value).length;
    return [
      figure(
        "requests: connections opened",
        opened.values().reduce((sum, count) => sum + count, 0),
      ),
      figure("requests: closed by boot-service for want of room", await turnedAway()),
      figure("requests: real clients at one address that got their file", served, { atLeast: clients }),
    ];
  },
};
