import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { serverClaims, servers, type Server, type ServerClaim, type ServerPhase } from "@ingot/api";
import { events, findCondition, secretData, secrets, type Client } from "@ingot/kube";
import { macsOf } from "@ingot/lifecycle";
import { eventually } from "@ingot/local-cluster";
import { createMachine, type Machine, type MachineOptions } from "@ingot/simulator";
import { machineServiceNames } from "@ingot/stack/options";
import { startStack, type Stack, type StackOptions } from "@ingot/stack";

type Rackable = Omit<MachineOptions, "dir" | "network">;

interface ClaimOptions extends Partial<Omit<ServerClaim["spec"], "configSecretRef">> {
  namespace?: string;
  annotations?: Record<string, string>;
  config?: string;
}

/** A claim, and the config that its Secret holds. */
export type Claim = ServerClaim & { config: string };

const actsOnMachines = (service: string): boolean => service !== "link-service";

function describe({ status }: Server | ServerClaim): string {
  const { reason = "", message = "" } = findCondition(status?.conditions, "Ready") ?? {};
  return `${status?.phase ?? "no phase"}/${reason}: ${message}`;
}

function isAt({ status }: Server | ServerClaim, phase: string, reason: string | undefined): boolean {
  return status?.phase === phase && (!reason || findCondition(status.conditions, "Ready")?.reason === reason);
}

/** The real stack and a hall of simulated machines, with the moves that an operator makes. */
export class Site implements AsyncDisposable {
  readonly stack: Stack;
  readonly kube: Client;
  readonly #machines: Machine[] = [];
  readonly #names = new Map<Machine, string>();

  private constructor(stack: Stack) {
    this.stack = stack;
    this.kube = stack.kube;
  }

  /** BMCs are polled every second unless the options say otherwise. */
  static async open({ set = {}, ...options }: StackOptions = {}): Promise<Site> {
    const power = { "power-poll-interval": "1s", ...set["power-service"] };
    return new Site(await startStack({ ...options, set: { ...set, "power-service": power } }));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#machines.map(async (machine) => machine[Symbol.asyncDispose]()));
    // Services retry or do without what they are refused, so a missing right would otherwise pass unseen.
    const started = Object.values(this.stack.services).filter(({ log }) => existsSync(log));
    const logs = await Promise.all(started.map(({ log }) => readFile(log, "utf8")));
    await this.stack[Symbol.asyncDispose]();
    const [refusal] =
      /^.*is forbidden: User "system:serviceaccount:[^:]+:ingot-.*$/m.exec(logs.join("").replaceAll("\\", "")) ?? [];
    if (refusal) throw new Error(`A service's rbac.yaml lacks a right: ${refusal}`);
  }

  kubectl(...args: string[]): Promise<string> {
    return this.stack.kubernetes.run(args);
  }

  /** A machine that is off. */
  async rack(options: Rackable = {}): Promise<Machine> {
    const dir = join(this.stack.dir, "machines", randomUUID());
    const machine = await createMachine({ dir, network: this.stack.network, retryMs: 250, ...options });
    machine.quirks.installerMayReboot = () => knowsInstalled(this.stack.addresses.http, machine);
    this.#machines.push(machine);
    return machine;
  }

  /** A machine that runs a system which Ingot did not install. At its next start it asks the network first. */
  async running(options: Rackable = {}): Promise<Machine> {
    const machine = await this.rack({ ...options, bootFirst: "disk" });
    await machine.disks[0]?.installSystem("precious");
    machine.powerOn();
    await isIn(machine, "running");
    machine.quirks.bootFirst = "network";
    return machine;
  }

  async stop(): Promise<void> {
    await Promise.all(Object.values(this.stack.services).map((service) => service.stop()));
  }

  /** Stops every service, and starts it again. Those that act on machines are told whether only to observe. */
  async restart({ observeOnly }: { observeOnly: boolean }, set: StackOptions["set"] = {}): Promise<void> {
    await this.stop();
    await Promise.all(
      machineServiceNames.map((name) =>
        this.stack.services[name].start({ ...(actsOnMachines(name) && { "observe-only": observeOnly }), ...set[name] }),
      ),
    );
  }

  /** The machine's Server as it is now. Fails if it has none. */
  async server(machine: Machine): Promise<Server> {
    const known = await this.kube.get(servers, this.#names.get(machine) ?? machine.uuid.toLowerCase());
    const isIts = (server: Server): boolean => macsOf(server).some((mac) => machine.macs.includes(mac));
    const server =
      known && (isIts(known) || macsOf(known).length === 0) ? known : (await this.kube.list(servers)).find(isIts);
    if (!server)
      throw new Error(`${machine.hostname} has no Server. Its console: ${machine.consoleLog.slice(-5).join("; ")}`);
    this.#names.set(machine, server.metadata.name);
    return server;
  }

  /** Waits for the machine's Server to be in a phase, and for a reason if one is given. */
  reaches(machine: Machine, phase: ServerPhase, reason?: string): Promise<Server> {
    return eventually(async () => {
      const server = await this.server(machine);
      if (isAt(server, phase, reason)) return server;
      throw new Error(
        `Expected ${phase}/${reason ?? "*"}, but the Server is ${describe(server)}\nConsole: ${machine.consoleLog.slice(-5).join("; ")}`,
      );
    });
  }

  claimReaches(claim: ServerClaim, phase: string, reason?: string): Promise<ServerClaim> {
    return eventually(async () => {
      const now = await this.kube.get(serverClaims, claim);
      if (now && isAt(now, phase, reason)) return now;
      throw new Error(`Expected ${phase}/${reason ?? "*"}, but the claim is ${now ? describe(now) : "gone"}`);
    });
  }

  async edit(machine: Machine, patch: Parameters<typeof this.kube.patch<Server>>[2]): Promise<Server> {
    return this.kube.patch(servers, await this.server(machine), patch);
  }

  accept(machine: Machine): Promise<Server> {
    const managementApi = machine.managementApi && { endpoint: machine.managementApi.endpoint };
    return this.edit(machine, { spec: { accepted: true, managementApi } });
  }

  async requestWipe(machine: Machine): Promise<void> {
    const { status } = await this.server(machine);
    await this.edit(machine, { metadata: { annotations: { "ingot.dev/wipe": status?.wipeCode ?? "please" } } });
  }

  /** Racks a machine with someone's old data on it, and boots it. */
  async discovered(options?: Rackable): Promise<Machine> {
    const machine = await this.rack(options);
    for (const disk of machine.disks) await disk.fillWithRandomData();
    machine.powerOn();
    await this.reaches(machine, "Discovered");
    await eventually(() => {
      if (!machine.consoleLog.some((line) => line.includes("not accepted")))
        throw new Error("The agent has no order yet.");
    });
    return machine;
  }

  async available(options?: Rackable): Promise<Machine> {
    const machine = await this.discovered(options);
    await this.accept(machine);
    await this.reaches(machine, "Available");
    return machine;
  }

  async claim({ namespace = "default", annotations, config, ...spec }: ClaimOptions): Promise<Claim> {
    const metadata = { namespace, name: `claim-${randomUUID().slice(0, 8)}` };
    const value = config ?? `owner: ${metadata.name}\n`;
    await this.kube.create(secrets, { metadata, data: secretData({ value }) });
    const claim = await this.kube.create(serverClaims, {
      metadata: { ...metadata, annotations },
      spec: { ...spec, configSecretRef: { name: metadata.name, key: "value" } },
    });
    return { ...claim, config: value };
  }

  async claimMachine(machine: Machine, options: ClaimOptions = {}): Promise<Claim> {
    return this.claim({ ...options, serverRef: { name: (await this.server(machine)).metadata.name } });
  }

  /** Waits until a claimed machine runs its installed system. */
  async runs(machine: Machine, claim: ServerClaim): Promise<void> {
    await this.claimReaches(claim, "Provisioned");
    await isIn(machine, "running");
  }

  async provisioned(options?: Rackable, claimOptions?: ClaimOptions): Promise<{ machine: Machine; claim: Claim }> {
    const machine = await this.available(options);
    const claim = await this.claimMachine(machine, claimOptions);
    await this.runs(machine, claim);
    return { machine, claim };
  }

  /** Deletes a claim, and waits until the controller has let it go. */
  async release(claim: ServerClaim): Promise<void> {
    await this.kube.delete(serverClaims, claim);
    await eventually(async () => {
      if (await this.kube.get(serverClaims, claim)) throw new Error("The claim is still there.");
    });
  }

  /** The messages of the Events about an object. */
  async eventsOf({ metadata }: Server | ServerClaim): Promise<string[]> {
    const list = await this.kube.list(events, { fieldSelector: `involvedObject.uid=${metadata.uid}` });
    return list.map(({ message }) => message);
  }
}

/**
 * A real machine takes far longer to restart than boot-service's watch takes to learn of the install. A simulated one
 * may be quicker, and would then boot its installer once more, only to be refused the config.
 */
async function knowsInstalled(bootService: string, { uuid, macs }: Machine): Promise<boolean> {
  const script = await fetch(`http://${bootService}/ipxe?uuid=${uuid}&mac=${macs[0] ?? ""}`).then(
    (response) => response.text(),
    () => "",
  );
  return !script.includes("ingot.config=");
}

export function isIn(machine: Machine, state: Machine["state"]): Promise<void> {
  return eventually(() => {
    if (machine.state === state) return;
    throw new Error(
      `Expected the machine to be ${state}, but it is ${machine.state}: ${machine.consoleLog.slice(-5).join("; ")}`,
    );
  });
}
