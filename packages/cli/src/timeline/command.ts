import type { Client } from "@ingot/kube";
import { macsOf } from "@ingot/lifecycle";
import { type Place, withCluster } from "../cluster.ts";
import { findServer } from "../find-server.ts";
import { Nats, type NatsOptions } from "../nats.ts";
import type { DataFormat } from "../output.ts";
import { defaultDemoDir, findDemo } from "../stack-file.ts";
import { formatSteps, formatTable } from "./format.ts";

export interface TimelineOptions extends NatsOptions {
  logs?: boolean;
  output: "table" | DataFormat;
}

/** This command only reads, so the running demo comes before a cluster that nobody has named. */
async function preferredDemo({ kubeconfig, context, dir }: TimelineOptions): Promise<string | undefined> {
  if ([kubeconfig, context, dir, process.env.KUBECONFIG].some(Boolean)) return dir;
  return (await findDemo(defaultDemoDir())) && defaultDemoDir();
}

export async function printTimeline(word: string, options: TimelineOptions): Promise<void> {
  const ingotNamespace = options.namespace ?? options.ingotNamespace;
  const print = async (kube: Client, place: Place): Promise<void> => {
    const server = await findServer(kube, word);
    const { name } = server.metadata;
    await using nats = new Nats(kube, place, { ...options, ingotNamespace });
    const events = await (await nats.timeline()).read({ server: name, macs: macsOf(server), logs: options.logs });
    if (options.output !== "table") console.log(formatSteps(events, options.output));
    else if (events.length > 0) console.log(formatTable(events));
    else console.error(`NATS holds no steps for Server ${name}: it has not booted lately, or they were lost.`);
  };
  await withCluster({ ...options, dir: await preferredDemo(options) }, print, 15_000);
}
