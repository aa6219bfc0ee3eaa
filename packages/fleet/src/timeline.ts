import { natsLoginFrom, openTimeline, type Timeline } from "@ingot/events";
import { secrets, secretText } from "@ingot/kube";
import type { Service } from "@ingot/service";
import { Counter, Gauge } from "prom-client";

/** Follows --nats-auth-secret without waiting for it: until it has been read, steps are buffered. */
function authenticated({ flags, kube, log }: Pick<Service, "flags" | "kube" | "log">): Timeline {
  const { namespace, natsUrl: url, natsAuthSecret: name } = flags;
  const options = { url, source: kube.name.replace(/^ingot-/, ""), log };
  if (!url || !name) return openTimeline(options);

  const cache = kube.cache(secrets, { namespace, fieldSelector: `metadata.name=${name}` });
  let login: ReturnType<typeof natsLoginFrom>;
  // NATS goes on with the login that it started with, so the last good one outlives its Secret here too.
  cache.onChange((secret) => {
    if (!secret) return;
    const found = natsLoginFrom((key) => secretText(secret, key));
    if (found) login = found;
    else log.error(`Secret ${namespace}/${name} holds no NATS login. Give it user and password, or token, or creds.`);
  });
  const timeline = openTimeline({ ...options, login: () => login });
  return {
    ...timeline,
    start() {
      // It rejects only when stopped.
      cache.start().catch(() => undefined);
      return timeline.start();
    },
    async stop() {
      await timeline.stop();
      await cache.stop();
    },
  };
}

/** The service's connection to machine timelines, with its metrics. */
export function timelineOf({ flags, kube, log, metrics }: Service): Timeline {
  const timeline = authenticated({ flags, kube, log });
  new Counter({
    name: "ingot_timeline_events_total",
    help: "Timeline events, by whether NATS stored them or they were dropped.",
    labelNames: ["result"],
    registers: [metrics],
    collect() {
      const counts = timeline.counts();
      this.reset();
      for (const result of ["published", "dropped"] as const) this.inc({ result }, counts[result]);
    },
  });
  new Gauge({
    name: "ingot_timeline_connected",
    help: "1 while NATS is reachable.",
    registers: [metrics],
    collect() {
      this.set(Number(timeline.counts().connected));
    },
  });
  return timeline;
}
