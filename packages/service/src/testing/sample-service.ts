// A small whole service: while it leads, it marks each labelled Secret with its own name.
import { createServer } from "node:http";
import { keyOf, secrets } from "@ingot/kube";
import { createService, flag, httpServer, type Part } from "../index.ts";

const service = await createService({
  name: process.env.SAMPLE_NAME ?? "sample",
  description: "Marks Secrets.",
  elects: true,
  drainMs: Number(process.env.DRAIN_MS ?? 60_000),
  flags: {
    replica: flag.string({ description: "What to mark them with.", required: true }),
    port: flag.port({ description: "Where to answer.", default: 0 }),
    neverStop: flag.boolean({ description: "Hang while draining." }),
  },
});
const { flags, kube, log } = service;

const cache = kube.cache(secrets, { labelSelector: "sample" });
const marker = service.controller({
  name: "marker",
  async reconcile(key) {
    const secret = cache.get(key);
    if (!secret || secret.metadata.annotations?.by) return;
    await kube.swap(secrets, secret, { annotations: { by: flags.replica } });
  },
});
cache.onChange((now) => now && marker.enqueue(keyOf(now)));

const server = createServer((request, response) => {
  if (request.url === "/bug") void Promise.reject(new Error("a bug"));
  else response.end("hello");
});
const announced = (name: string): Part => ({
  name,
  start: () => log.info(`start ${name}`),
  stop() {
    log.info(`stop ${name}`);
    return flags.neverStop ? new Promise(() => undefined) : undefined;
  },
});

await service.run([
  announced("first"),
  cache,
  httpServer({ name: "the sample server", server, host: "127.0.0.1", port: flags.port }),
  service.elected("sample", [marker]),
  announced("last"),
]);
