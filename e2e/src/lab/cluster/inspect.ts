import { once } from "node:events";
import { connect } from "node:net";
import { connect as connectTls } from "node:tls";
import { pinOf } from "@ingot/pki/pin";
import type { ClusterNode } from "./node.ts";
import type { Pod } from "./release.ts";

export const isReady = ({ metadata, status }: Pod): boolean =>
  !metadata.deletionTimestamp && !!status.conditions?.some((is) => is.type === "Ready" && is.status === "True");

/** How a pod's first container runs, in the words of its node's kernel rather than of its manifest. */
export async function confinementOf(
  nodes: ClusterNode[],
  { metadata, spec, status }: Pod,
): Promise<{ uid: number; root: string | undefined; capabilities: bigint }> {
  const node = nodes.find(({ name }) => name === spec.nodeName);
  const container = status.containerStatuses?.[0]?.containerID?.replace("containerd://", "");
  const tasks = (await node?.ctr("tasks", "list"))?.split("\n").map((line) => line.split(/\s+/));
  const pid = tasks?.find(([id]) => id === container)?.[1];
  if (!node || !pid) throw new Error(`Pod ${metadata.name} has no running container.`);

  const facts = await node.run("cat", [`/proc/${pid}/status`, `/proc/${pid}/mounts`]);
  return {
    uid: Number(/^Uid:\s+\d+\s+(\d+)/m.exec(facts)?.[1]),
    root: /^\S+ \/ \S+ (r[ow]),/m.exec(facts)?.[1],
    capabilities: BigInt(`0x${/^CapEff:\s+(\w+)/m.exec(facts)?.[1] ?? ""}`),
  };
}

/** The pin of the key that a TLS server presents. */
export async function servedPin(host: string, port: number): Promise<string> {
  // Nothing is sent, so nothing needs to be trusted.
  const socket = connectTls({ host, port, rejectUnauthorized: false, ALPNProtocols: ["h2", "http/1.1"] });
  try {
    await once(socket, "secureConnect");
    const certificate = socket.getPeerX509Certificate();
    if (!certificate) throw new Error(`${host}:${port} presents no certificate.`);
    return pinOf(certificate);
  } finally {
    socket.destroy();
  }
}

/** What a NATS server says to a client that logs in with `login` and pings it. */
export async function natsAnswer(host: string, login: { user?: string; pass?: string }): Promise<string> {
  const socket = connect(4222, host);
  await once(socket, "data");
  socket.write(`CONNECT ${JSON.stringify({ ...login, verbose: false })}\r\nPING\r\n`);
  const [answer] = (await once(socket, "data")) as [Buffer];
  socket.destroy();
  return answer.toString().trim();
}
