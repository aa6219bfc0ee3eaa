import { openTimeline, type Timeline } from "@ingot/events";
import type { Service } from "@ingot/service";
import { Counter, Gauge } from "prom-client";

/** The service's connection to machine timelines, with its metrics. */
export function timelineOf({ flags, kube, log, metrics }: Service): Timeline {
  const timeline = openTimeline({ url: flags.natsUrl, source: kube.name.replace(/^ingot-/, ""), log });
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
