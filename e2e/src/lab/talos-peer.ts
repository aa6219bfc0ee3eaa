import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type RunningProcess, startProcess } from "@ingot/local-cluster";
import { callLink, newWireguardKey, provision, type Provisioned } from "../site/siderolink.ts";
import { command } from "./command.ts";
import { labContext } from "./context.ts";
import type { LabNetwork } from "./network.ts";

const SOCKETS = "/var/run/wireguard";
let ownSockets: Promise<unknown> | undefined;

/** A /dev/net/tun with the mode that udev gives it, for programs that are not root. Gives the path. */
export async function makeTunDevice(path: string): Promise<string> {
  await command("mknod", ["--mode=666", path, "c", "10", "200"]);
  return path;
}

/** The SideroLink end of a Talos machine, made of grpcurl and wireguard-go, in a network namespace of its own. */
export class TalosPeer implements AsyncDisposable {
  /** Of its latest boot. */
  publicKey = "";
  readonly #name: string;
  readonly #launcher: string[];
  readonly #wireguard: RunningProcess;
  #serverAddress = "";

  private constructor(name: string) {
    this.#name = name;
    this.#launcher = ["ip", "netns", "exec", name];
    this.#wireguard = startProcess({
      name: `wireguard-go of ${name}`,
      command: "ip",
      args: [...this.#launcher.slice(1), "wireguard-go", "--foreground", name],
      log: join(labContext().dir, `${name}.log`),
    });
  }

  /** Call it before anything else in the suite starts a wireguard-go. */
  static async create(network: LabNetwork, name: string): Promise<TalosPeer> {
    // wireguard-go's sockets are files, which a network namespace does not keep from the machine's own.
    await mkdir(SOCKETS, { recursive: true });
    await (ownSockets ??= command("mount", ["-t", "tmpfs", "wireguard", SOCKETS]));
    await network.addHost(name);
    const peer = new TalosPeer(name);
    await peer.#wireguard.ready(async () => {
      await peer.run("wg", "show", name);
    });
    return peer;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#wireguard.stop();
  }

  run(...args: string[]): Promise<string> {
    return command("ip", [...this.#launcher.slice(1), ...args]);
  }

  /** Does what Talos does at every boot: makes a key, asks `api` for a tunnel, and sets it up as it is told. */
  async boot(api: string, nodeUuid: string, joinToken?: string): Promise<Provisioned> {
    const { privateKey, publicKey } = newWireguardKey();
    const given = await provision(api, { nodeUuid, nodePublicKey: publicKey, joinToken }, this.#launcher);
    const config = join(labContext().dir, `${this.#name}.conf`);
    const lines = [
      ...["[Interface]", `PrivateKey = ${privateKey}`],
      ...["[Peer]", `PublicKey = ${given.serverPublicKey}`, `Endpoint = ${given.serverEndpoint.join()}`],
      ...[`AllowedIPs = ${given.serverAddress}/128`, "PersistentKeepalive = 25"],
    ];
    await writeFile(config, `${lines.join("\n")}\n`);
    await this.run("wg", "setconf", this.#name, config);
    await this.run("ip", "link", "set", this.#name, "mtu", "1280", "up");
    await this.run("ip", "address", "flush", "dev", this.#name);
    await this.run("ip", "address", "add", given.nodeAddressPrefix, "dev", this.#name, "nodad");
    this.publicKey = publicKey;
    this.#serverAddress = given.serverAddress;
    return given;
  }

  /** `type` is such as "PhaseEvent". */
  async publish(type: string, event: object): Promise<void> {
    const data = { "@type": `type.googleapis.com/machine.${type}`, ...event };
    await callLink(`[${this.#serverAddress}]:4002`, "events.EventSinkService/Publish", { data }, this.#launcher);
  }

  async log(...lines: object[]): Promise<void> {
    const send = "net.connect(4001, process.argv[1]).end(process.argv[2]).resume()";
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
    await this.run(process.execPath, "-e", send, this.#serverAddress, text);
  }
}
