import { servers } from "@ingot/api";
import { openTimeline } from "@ingot/events";
import { connect } from "@ingot/kube";
import { macsOf } from "@ingot/lifecycle";
import { usualKubeconfig } from "../cluster.ts";
import { defaultDemoDir, findDemo, stackFileIn } from "../stack-file.ts";
import { formatJson, formatTable } from "./format.ts";
import { natsAccess } from "./nats-access.ts";

export interface TimelineOptions {
  kubeconfig?: string;
  context?: string;
  namespace: string;
  natsUrl?: string;
  dir?: string;
  logs?: boolean;
  output: "table" | "json";
}

/** The cluster to ask: one that was named, else the running demo, else kubectl's own default. */
async function locate({ kubeconfig, context, dir }: TimelineOptions): Promise<{ kubeconfig?: string; nats?: string }> {
  if (dir !== undefined) {
    const demo = await findDemo(dir);
    if (demo) return demo;
    throw new Error(`No demo is running in ${dir}: ${stackFileIn(dir)} is missing or out of date. Start one there.`);
  }
  const named = kubeconfig ?? process.env.KUBECONFIG;
  if (named) return { kubeconfig: named };
  const demo = context ? undefined : await findDemo(defaultDemoDir());
  if (demo) return demo;

  const usual = usualKubeconfig();
  if (usual) return { kubeconfig: usual };
  if (process.env.KUBERNETES_SERVICE_HOST) return {};
  throw new Error("Found no cluster and no running demo. Pass --kubeconfig, or --dir for a demo with its own folder.");
}

export async function printTimeline(name: string, options: TimelineOptions): Promise<void> {
  const { kubeconfig, nats } = await locate(options);
  const kube = await connect({ name: "ingot", kubeconfig, context: options.context, timeoutMs: 15_000 });
  try {
    const server = await kube.get(servers, name);
    if (!server) throw new Error(`There is no Server "${name}". List them with: kubectl get servers`);

    const { url, login } = await natsAccess(kube, { ...options, url: options.natsUrl ?? nats });
    const timeline = openTimeline({ url, login: () => login, source: "ingot", log: kube.log });
    const events = await timeline.read({ server: name, macs: macsOf(server), logs: options.logs });
    if (options.output === "json") console.log(formatJson(events));
    else if (events.length > 0) console.log(formatTable(events));
    else console.error(`NATS holds no steps for Server ${name}: it has not booted lately, or they were lost.`);
  } finally {
    await kube.close();
  }
}
