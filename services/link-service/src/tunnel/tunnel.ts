import type { Server } from "node:net";
import { sameJson, type Controller } from "@ingot/kube";
import { httpServer, type Part } from "@ingot/service";
import type { Context } from "../context.ts";
import type { Installation } from "../installation.ts";
import type { Subnet } from "../subnet.ts";
import { Device } from "./device.ts";
import { Peers } from "./peers.ts";

/** A server that machines reach through the tunnel. */
export interface Listener {
  name: string;
  port: number;
  serve: (subnet: Subnet) => Server;
}

/** Machines never close these connections, so a longer drain would only delay the standby. */
const drainMs = 250;
const maxConnections = 50_000;

/** The leader's work: the interface, its peers and the listeners on it, made anew whenever the installation changes. */
export class Tunnel implements Part {
  readonly name = "the tunnel";
  readonly #context: Context;
  readonly #listeners: Listener[];
  readonly #controller: Controller;
  #undo = new AsyncDisposableStack();
  #installation: Installation | undefined;
  #wireguard: { device: Device; peers: Peers } | undefined;

  constructor(context: Context, listeners: Listener[]) {
    this.#context = context;
    this.#listeners = listeners;
    // A replica that cannot keep its interface ends, which hands the Lease to one that may.
    this.#controller = context.controller({ name: "tunnel", reconcile: () => this.#reconcile().catch(context.fail) });
    context.secrets.onChange(() => this.#enqueue());
    context.nodes.bindings.onChange((now, before) => {
      if (!this.#wireguard || sameJson(now?.spec.siderolink, before?.spec.siderolink)) return;
      for (const binding of [now, before]) if (binding) this.#wireguard.peers.notice(binding);
      this.#enqueue();
    });
  }

  start(): Promise<void> {
    this.#enqueue();
    return this.#controller.start();
  }

  async stop(): Promise<void> {
    await this.#controller.stop();
    await this.#close();
  }

  #enqueue(): void {
    this.#controller.enqueue("siderolink");
  }

  async #reconcile(): Promise<void> {
    const { secrets, meters } = this.#context;
    if (secrets.installation && secrets.installation !== this.#installation) {
      await this.#close();
      await this.#open(secrets.installation);
    }
    if (!this.#wireguard) return;
    const { device, peers } = this.#wireguard;
    await device.setPeers(peers.takeChanges());
    meters.peers.set(peers.size);
  }

  async #open(installation: Installation): Promise<void> {
    const { flags, nodes, meters, log, fail } = this.#context;
    const { subnet } = installation;
    let tunnel: string = flags.tunnel;
    if (flags.tunnel !== "none") {
      const device = this.#undo.adopt(new Device(), (made) => made.remove());
      tunnel = await device.create(flags.tunnel, fail);
      await device.configure(installation, flags.wireguardPort);
      this.#wireguard = { device, peers: new Peers(nodes, subnet) };
    }
    for (const { name, port, serve } of this.#listeners) {
      const part = httpServer({ name, server: serve(subnet), host: subnet.first, port, drainMs, maxConnections });
      this.#undo.defer(() => part.stop());
      await part.start();
    }
    this.#installation = installation;
    meters.up.set(1);
    log.info({ tunnel, address: subnet.first }, "The tunnel is up");
  }

  async #close(): Promise<void> {
    const undo = this.#undo;
    this.#undo = new AsyncDisposableStack();
    this.#installation = this.#wireguard = undefined;
    for (const gauge of [this.#context.meters.up, this.#context.meters.peers]) gauge.set(0);
    await undo.disposeAsync();
  }
}
