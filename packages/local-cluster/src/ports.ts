import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { tryLock } from "./lock.ts";

// Above Kubernetes's well-known ports and every port that `fetch` refuses to connect to.
const firstPort = 11_000;
const lastPort = 65_535;
const attempts = 500;

/**
 * Finds a loopback port that is free for TCP and UDP. No other caller, in any process, gets it until this
 * process ends, and the kernel does not hand it to outgoing connections: a server can stop and come back on it.
 */
export async function reservePort(): Promise<number> {
  const [low, high] = ephemeralRange();
  const roomOutside = Math.max(0, low - firstPort) + (lastPort - high) >= 2000;
  for (let tried = 0; tried < attempts;) {
    const port = randomInt(firstPort, lastPort + 1);
    if (roomOutside && port >= low && port <= high) continue;
    tried++;
    const held = await tryLock(`port ${port}`);
    if (!held) continue;
    if ((await tcpIsFree(port)) && (await udpIsFree(port))) return port;
    await held[Symbol.asyncDispose]();
  }
  throw new Error(`Found no free port on 127.0.0.1 in ${attempts} tries. Check that the loopback interface is up.`);
}

function ephemeralRange(): [low: number, high: number] {
  try {
    const [low, high] = readFileSync("/proc/sys/net/ipv4/ip_local_port_range", "utf8").trim().split(/\s+/);
    return [Number(low), Number(high)];
  } catch {
    // Some sandboxes hide /proc/sys. This is the kernel's default.
    return [32_768, 60_999];
  }
}

function tcpIsFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.on("error", () => resolve(false));
    server.listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
  });
}

function udpIsFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = createSocket("udp4");
    socket.on("error", () => socket.close(() => resolve(false)));
    socket.bind(port, "127.0.0.1", () => socket.close(() => resolve(true)));
  });
}
