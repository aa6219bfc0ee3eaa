import { readFile } from "node:fs/promises";
import { findIpxe, findProgram, type ProgramName, type RunningProcess, startProcess } from "@ingot/local-cluster";
import type { Cable } from "./cable.ts";

/** dnsmasq in the foreground, with no DNS and nothing of this machine's own settings. */
export const BARE_DNSMASQ = ["--keep-in-foreground", "--conf-file=/dev/null", "--pid-file=", "--user=root", "--port=0"];

/** Fetches these programs and the stack's own. Nothing can be fetched from inside a namespace. */
export function findWithStack(...names: ProgramName[]): Promise<unknown> {
  const all: ProgramName[] = [...names, "etcd", "kube-apiserver", "kubectl", "nats-server"];
  return Promise.all([findIpxe(), ...all.map((name) => findProgram(name))]);
}

/** Starts a peer at the server's end of a cable, and waits until it listens on a UDP port. */
export async function startUdpPeer(
  cable: Cable,
  name: "dnsmasq" | "in.tftpd",
  { port, args }: { port: number; args: string[] },
): Promise<RunningProcess> {
  const peer = startProcess({ name, ...cable.atServer(await findProgram(name), args) });
  const bound = new RegExp(`^ *\\d+: \\w{8}:${port.toString(16).padStart(4, "0")} `, "im");
  const holdsPort = async (): Promise<void> => {
    // Until it has become the program, it may still be in this namespace, where boot-service has the port.
    const isRunning = (await readFile(`/proc/${peer.pid}/comm`, "utf8")).trim() === name;
    if (!isRunning || !bound.test(await readFile(`/proc/${peer.pid}/net/udp`, "utf8"))) {
      throw new Error(`it does not listen on UDP port ${port}`);
    }
  };
  await peer.ready(holdsPort);
  return peer;
}
