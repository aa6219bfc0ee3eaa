import { type Server, type ServerClaim, serverClaims, servers } from "@ingot/api";
import { type Cache, type Client, isAlreadyExists, keyOf, secretData, secrets } from "@ingot/kube";
import { macsOf, matchMachine } from "@ingot/lifecycle";
import { demoLabel, type Move, type Standing } from "./plan.ts";
import type { DemoMachine } from "./rack.ts";

// Where kubectl looks unless told otherwise.
const namespace = "default";
const configName = "demo-config";
const config = `# What the demo's simulated installer writes to disk. A real claim's Secret holds a Talos config or the like.
version: v1alpha1
machine:
  type: worker
  install:
    disk: /dev/sda
`;

/** Does through the Kubernetes API what a person would do with kubectl, for the demo's own machines only. */
export class Operator {
  readonly #kube: Client;
  readonly #servers: Cache<Server, "mac">;
  readonly #claims: Cache<ServerClaim>;
  readonly #registered = new Set<string>();
  readonly #claimed = new Set<string>();

  constructor(kube: Client) {
    this.#kube = kube;
    this.#servers = kube.cache(servers, { indexes: { mac: macsOf } });
    this.#claims = kube.cache(serverClaims, { namespace, labelSelector: demoLabel });
  }

  /** The caches stop with the client. */
  async start(): Promise<void> {
    await Promise.all([this.#servers.start(), this.#claims.start()]);
    try {
      await this.#kube.create(secrets, {
        metadata: { namespace, name: configName },
        data: secretData({ value: config }),
      });
    } catch (error) {
      if (!isAlreadyExists(error)) throw error;
    }
  }

  /** Tells of each of these machines when its Server or its claim changes. */
  follow(machines: readonly DemoMachine[], handler: (machine: DemoMachine) => void): Disposable {
    const byMac = new Map(machines.flatMap((machine) => machine.simulated.macs.map((mac) => [mac, machine] as const)));
    const byName = new Map(machines.map((machine) => [machine.name, machine]));
    const following = new DisposableStack();
    following.defer(
      this.#servers.onChange((now, before) => {
        const macs = [now, before].flatMap((server) => (server ? macsOf(server) : []));
        for (const machine of new Set(macs.flatMap((mac) => byMac.get(mac) ?? []))) handler(machine);
      }),
    );
    following.defer(
      this.#claims.onChange((now, before) => {
        const machine = byName.get((now ?? before)?.metadata.name ?? "");
        if (machine) handler(machine);
      }),
    );
    return following;
  }

  standingOf({ name, simulated }: DemoMachine): Standing {
    const candidates = new Set(simulated.macs.flatMap((mac) => this.#servers.byIndex("mac", mac)));
    const match = matchMachine(simulated, [...candidates]);
    const server = match.kind === "known" ? match.server : undefined;
    const claim = this.#claims.get(name);
    if (server) this.#registered.add(name);
    if (claim && !claim.metadata.deletionTimestamp) this.#claimed.add(name);
    return {
      server,
      claim,
      claimKey: keyOf({ namespace, name }),
      registered: this.#registered.has(name),
      claimed: this.#claimed.has(name),
    };
  }

  async make(move: Move, { name, firmware, simulated }: DemoMachine): Promise<void> {
    const labels = { [demoLabel]: name };
    if (move.kind === "accept") {
      // The agent sets up an IPMI BMC by itself. Only a person can know of a management API.
      const endpoint = simulated.managementApi?.endpoint;
      const pxeMode = firmware === "bios" ? "bios" : "uefi";
      const spec = { accepted: true, pxeMode, ...(endpoint && { managementApi: { endpoint } }) } as const;
      await this.#kube.patch(servers, move.server, { metadata: { labels }, spec });
    } else if (move.kind === "claim") {
      const serverRef = { name: move.server.metadata.name };
      const spec = { serverRef, configSecretRef: { name: configName, key: "value" } };
      await this.#kube.create(serverClaims, { metadata: { namespace, name, labels }, spec }).catch((error: unknown) => {
        // The name is taken by a claim of the user's.
        if (!isAlreadyExists(error)) throw error;
      });
      this.#claimed.add(name);
    } else if (move.kind === "release") {
      await this.#kube.delete(serverClaims, move.claim);
    }
  }
}
