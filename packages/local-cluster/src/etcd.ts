import { once } from "node:events";
import { rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { restartable } from "./restartable.ts";

// Sockets in a private folder keep other local users out. etcd wants them spelled like host:port,
// and opens them relative to its working folder, which also avoids the 108-byte limit on their paths.
const clientSocket = "etcd-client:0";
const peerSocket = "etcd-peer:0";

/** etcd's address, for a client whose working folder is etcd's. */
export const etcdUrl = `unix://${clientSocket}`;

export function etcdIn(
  dir: string,
  command: string,
  { durable, env: tuning }: { durable: boolean; env: NodeJS.ProcessEnv },
): ReturnType<typeof restartable> {
  const args = [
    "--name=ingot",
    "--data-dir=etcd",
    `--listen-client-urls=${etcdUrl}`,
    `--advertise-client-urls=${etcdUrl}`,
    `--listen-peer-urls=unix://${peerSocket}`,
    `--initial-advertise-peer-urls=unix://${peerSocket}`,
    `--initial-cluster=ingot=unix://${peerSocket}`,
    "--enable-grpc-gateway=false",
    "--logger=zap",
    // A lone member waits out an election before it serves.
    "--heartbeat-interval=20",
    "--election-timeout=200",
    // etcd 3.4 cannot report progress on request, and without reports a list of a quiet resource times out.
    "--experimental-watch-progress-notify-interval=1s",
    // At the default of 2 GiB, the history of a large fleet between two compactions could stop all writes.
    `--quota-backend-bytes=${8 * 1024 ** 3}`,
    // It holds every write since the last snapshot in memory, and etcd 3.4 would wait for 100,000.
    "--snapshot-count=10000",
    ...(durable ? [] : ["--unsafe-no-fsync"]),
  ];
  // etcd reads every ETCD_ variable as a flag, and refuses to start if one repeats an argument.
  const inherited = Object.keys(process.env).filter((name) => name.startsWith("ETCD_"));
  const env = {
    ...tuning,
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    ...(process.arch === "arm64" && { ETCD_UNSUPPORTED_ARCH: "arm64" }),
  };
  // An etcd that was killed leaves its socket file, and the next one would refuse to bind it.
  const beforeStart = (): void => rmSync(join(dir, clientSocket), { force: true });
  const log = join(dir, "etcd.log");
  return restartable({ name: "etcd", command, args, env, cwd: dir, log, beforeStart }, () => accepts(dir));
}

/** A connection to the etcd that runs in `dir`. */
export async function dialEtcd(dir: string): Promise<Socket> {
  // Going through a descriptor keeps the socket's path short, however long `dir` is.
  await using folder = await open(dir);
  const socket = connect(`/proc/self/fd/${folder.fd}/${clientSocket}`);
  await once(socket, "connect");
  return socket;
}

async function accepts(dir: string): Promise<void> {
  (await dialEtcd(dir)).destroy();
}
