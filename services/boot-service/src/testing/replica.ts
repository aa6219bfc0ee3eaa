import { join } from "node:path";
import { reservePort, type RunningProcess, startProcess } from "@ingot/local-cluster";

export interface Replica extends RunningProcess {
  ports: Record<"http" | "dhcp" | "pxe" | "tftp" | "health", number>;
  health(path: string): Promise<Response>;
  get(path: string, init?: RequestInit): Promise<Response>;
  /** The value of one series, such as `ingot_leader{lease="ingot-boot-service"}`; 0 if it has none. */
  metric(series: string): Promise<number>;
}

/** Runs boot-service as its own process on free loopback ports, and waits until `probe` succeeds. */
export async function startReplica(flags: Record<string, string>, probe = "/readyz"): Promise<Replica> {
  const ports = {
    http: await reservePort(),
    dhcp: await reservePort(),
    pxe: await reservePort(),
    tftp: await reservePort(),
    health: await reservePort(),
  };
  const all = {
    "api-endpoint": "127.0.0.1",
    "bind-address": "127.0.0.1",
    "health-addr": `127.0.0.1:${ports.health}`,
    "http-port": ports.http,
    "dhcp-port": ports.dhcp,
    "pxe-port": ports.pxe,
    "tftp-port": ports.tftp,
    ...flags,
  };
  const running = startProcess({
    name: "boot-service",
    command: process.execPath,
    args: [
      join(import.meta.dirname, "../main.ts"),
      ...Object.entries(all).map(([name, value]) => `--${name}=${value}`),
    ],
  });
  const health = (path: string): Promise<Response> => fetch(`http://127.0.0.1:${ports.health}${path}`);
  await running.ready(async () => {
    const response = await health(probe);
    if (!response.ok) throw new Error(await response.text());
  });
  return {
    ...running,
    ports,
    health,
    get: (path, init) => fetch(new URL(path, `http://127.0.0.1:${ports.http}`), init),
    async metric(series) {
      const lines = (await (await health("/metrics")).text()).split("\n");
      return Number(lines.find((line) => line.startsWith(`${series} `))?.slice(series.length) ?? 0);
    },
  };
}
