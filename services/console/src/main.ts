import { timelineOf } from "@ingot/fleet";
import { createService, httpServer } from "@ingot/service";
import { People } from "./access/people.ts";
import { Boots } from "./boots.ts";
import { cachesOf } from "./context.ts";
import { flags } from "./flags.ts";
import { loadPages } from "./pages.ts";
import { webServer } from "./server.ts";

const service = await createService({
  name: "console",
  description: "The web console: shows the fleet to each person, as far as their own RBAC allows.",
  flags,
});
const { bindAddress: host, port } = service.flags;

const caches = cachesOf(service.kube);
const timeline = timelineOf(service);
const boots = new Boots(timeline, service.log);
const stopping = new AbortController();
const context = {
  log: service.log,
  people: new People(service.flags),
  caches,
  timeline,
  boots,
  stopping: stopping.signal,
};

await service.run([
  timeline,
  ...Object.values(caches),
  boots,
  httpServer({ name: "the console", server: webServer(context, await loadPages()), host, port, maxConnections: 2000 }),
  // Streams never end by themselves, and their pages reconnect to another replica.
  { name: "the open streams", start: () => undefined, stop: () => stopping.abort() },
]);
