import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { type Server, type ServerClaim, serverClaims, type ServerPhase, servers } from "@ingot/api";
import { type Client, findCondition, secretData, secrets } from "@ingot/kube";
import { createMachine, type Machine, type MachineOptions } from "@ingot/simulator";
import { labContext } from "../context.ts";
import { soon } from "../story.ts";

const HOUR_MS = 3_600_000;

export interface HallOptions {
  kube: Client;
  /** The suite's address, where the machines and their BMCs are. */
  address: string;
  /** The one address that machines know. */
  endpoint: string;
  /** The name of the Environment that claims ask for. */
  environment: string;
}

export interface Claim {
  object: ServerClaim;
  config: string;
}

/** Simulated machines on the lab's network, and the moves that an operator makes with them. */
export class Hall implements AsyncDisposable {
  readonly #options: HallOptions;
  readonly #machines: Machine[] = [];

  constructor(options: HallOptions) {
    this.#options = options;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#machines.map(async (machine) => machine[Symbol.asyncDispose]()));
  }

  /** Racks a machine with someone's old data on it, and boots it until its agent waits for acceptance. */
  async discovered(firmware: MachineOptions["firmware"] = "uefi"): Promise<Machine> {
    const { address, endpoint } = this.#options;
    const machine = await createMachine({
      dir: join(labContext().dir, "machines", randomUUID()),
      network: { dhcp: `${endpoint}:67`, pxe: `${endpoint}:4011`, tftp: `${endpoint}:69` },
      address,
      firmware,
      // A write that a test holds up is not a dying disk.
      agentTiming: { diskMs: HOUR_MS },
    });
    this.#machines.push(machine);
    for (const disk of machine.disks) await disk.fillWithRandomData();
    machine.powerOn();
    await this.until(machine, "wait for acceptance", () =>
      machine.consoleLog.some((line) => line.includes("not accepted")),
    );
    // That is the last change to its spec, which tests compare from now on.
    await this.until(
      machine,
      "report its switch",
      ({ spec }) => !!spec.hardware?.network?.interfaces?.some(({ lldp }) => lldp),
    );
    return machine;
  }

  async server(machine: Machine): Promise<Server> {
    const server = await this.#options.kube.get(servers, machine.uuid);
    if (!server) throw new Error(`${machine.hostname} has no Server.`);
    return server;
  }

  /** Waits for `holds`. If it never does, says what the machine and its Server are doing instead. */
  until(machine: Machine, what: string, holds: (server: Server) => boolean): Promise<Server> {
    return soon(async () => {
      const server = await this.#options.kube.get(servers, machine.uuid);
      if (server && holds(server)) return server;
      const ready = findCondition(server?.status?.conditions, "Ready");
      throw new Error(
        `Expected ${machine.uuid} to ${what}. Its state is ${machine.state}, and its Server is ` +
          `${server?.status?.phase ?? "missing"}: ${ready?.message ?? ""}\n${machine.consoleLog.slice(-10).join("\n")}`,
      );
    });
  }

  /** Waits until the machine is clean and off. */
  rests(machine: Machine): Promise<Server> {
    const phase: ServerPhase = "Available";
    return this.until(
      machine,
      "be available and off",
      ({ status }) => status?.phase === phase && status.power === "off" && machine.state === "off",
    );
  }

  async accept(machine: Machine): Promise<void> {
    await this.#options.kube.patch(servers, machine.uuid, { spec: { accepted: true } });
  }

  /** Claims the machine, and waits until it runs its installed system. */
  async provision(machine: Machine): Promise<Claim> {
    const { kube, environment } = this.#options;
    const metadata = { namespace: "default", name: `claim-${randomUUID().slice(0, 8)}` };
    const config = `owner: ${metadata.name}\n`;
    await kube.create(secrets, { metadata, data: secretData({ value: config }) });
    const object = await kube.create(serverClaims, {
      metadata,
      spec: {
        serverRef: { name: machine.uuid },
        environmentRef: { name: environment },
        configSecretRef: { name: metadata.name, key: "value" },
      },
    });
    await this.until(
      machine,
      "run its installed system",
      ({ status }) => status?.phase === "Provisioned" && machine.state === "running",
    );
    return { object, config };
  }

  async release({ object }: Claim): Promise<void> {
    await this.#options.kube.delete(serverClaims, object);
  }
}
