import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { messageOf } from "@ingot/kube";
import type { Installation } from "../installation.ts";

const name = "siderolink";
const mtu = 1280;
/** wireguard-go and wg meet at a socket here, and neither can be told another place. */
const runDir = "/var/run/wireguard";
const peersPerCommand = 500;
const timeoutMs = 20_000;

/** By public key: the peer's address, or undefined to remove the peer. */
export type PeerChanges = Map<string, string | undefined>;

async function run(program: "ip" | "wg", ...args: string[]): Promise<void> {
  try {
    await promisify(execFile)(program, args, { timeout: timeoutMs });
  } catch (cause) {
    const { code, stderr } = cause as { code?: unknown; stderr?: string };
    const why = code === "ENOENT" ? "it is not installed" : stderr?.trim().replace(/\.$/, "");
    throw new Error(`"${program} ${args.slice(0, 3).join(" ")}" failed: ${why ?? messageOf(cause)}`, { cause });
  }
}

const succeeds = (work: Promise<void>): Promise<boolean> =>
  work.then(
    () => true,
    () => false,
  );

/** Also for one that a crash left behind, which would answer handshakes with nothing listening behind it. */
export async function removeDevice(): Promise<void> {
  await succeeds(run("ip", "link", "delete", name));
}

/** The WireGuard interface. It takes CAP_NET_ADMIN, which the programs that it runs inherit. */
export class Device {
  #stopUserspace: (() => Promise<void>) | undefined;

  /** Says which WireGuard it got. `onLost` is told if wireguard-go ends by itself. */
  async create(tunnel: "auto" | "kernel" | "userspace", onLost: (error: Error) => void): Promise<string> {
    await removeDevice();
    const faults: string[] = [];
    for (const kind of tunnel === "auto" ? ["kernel", "userspace"] : [tunnel]) {
      try {
        await (kind === "kernel" ? run("ip", "link", "add", name, "type", "wireguard") : this.#startUserspace(onLost));
        return kind;
      } catch (error) {
        faults.push(messageOf(error));
      }
    }
    throw new Error(
      `Cannot make the WireGuard interface: ${faults.join("; ")}. It takes CAP_NET_ADMIN, and either the kernel's ` +
        "wireguard module on this node or /dev/net/tun for wireguard-go (link-service.tunDevice in the chart).",
    );
  }

  async configure({ privateKey, subnet }: Installation, port: number): Promise<void> {
    // wg takes a private key only from a file.
    const keyFile = `${runDir}/${name}.key`;
    await mkdir(runDir, { recursive: true });
    await writeFile(keyFile, privateKey, { mode: 0o600 });
    await run("wg", "set", name, "listen-port", String(port), "private-key", keyFile).finally(() => rm(keyFile));
    await run("ip", "link", "set", name, "mtu", String(mtu), "up");
    await run("ip", "address", "add", `${subnet.first}/${subnet.length}`, "dev", name, "nodad").catch(
      (cause: unknown) => {
        throw new Error(`${messageOf(cause)}. The tunnel is IPv6 inside, so IPv6 must not be disabled in the pod.`);
      },
    );
  }

  async setPeers(changes: PeerChanges): Promise<void> {
    // A peer may send from its one address only, which is what makes a source address proof of the sender.
    const peers = [...changes].map(([key, host]) => ["peer", key, ...(host ? ["allowed-ips", host] : ["remove"])]);
    while (peers.length > 0) await run("wg", "set", name, ...peers.splice(0, peersPerCommand).flat());
  }

  async remove(): Promise<void> {
    await this.#stopUserspace?.();
    await removeDevice();
  }

  async #startUserspace(onLost: (error: Error) => void): Promise<void> {
    const child = spawn("wireguard-go", ["--foreground", name], {
      env: { PATH: process.env.PATH, WG_PROCESS_FOREGROUND: "1", LOG_LEVEL: "error" },
      stdio: ["ignore", "pipe", "pipe"],
    });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk: Buffer) => (output = (output + String(chunk)).slice(-500)));
    }
    const state: { fault?: Error; watched?: boolean } = {};
    const ended = once(child, "close")
      .then(() => output.trim(), messageOf)
      .then((why) => {
        state.fault = new Error(`wireguard-go ended: ${why}`);
        if (state.watched) onLost(state.fault);
      });
    this.#stopUserspace = () => {
      state.watched = false;
      child.kill();
      return ended;
    };

    // It gives no sign of being ready, other than answering.
    for (const deadline = Date.now() + timeoutMs; !(await succeeds(run("wg", "show", name, "listen-port")));) {
      if (state.fault) throw state.fault;
      if (Date.now() > deadline) throw new Error("wireguard-go does not answer wg");
      await sleep(20);
    }
    state.watched = true;
  }
}
