import { lookup } from "node:dns/promises";
import { Code, ConnectError, type ConnectRouter, type HandlerContext } from "@connectrpc/connect";
import { serverBindings, type ServerBinding } from "@ingot/api";
import { readMachine, serverInJoinToken } from "@ingot/fleet";
import { sameJson, retryingConflicts } from "@ingot/kube";
import { allocationOf, parseUuid, recordsOf } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import { ProvisionService, type ProvisionRequest } from "@ingot/proto/sidero";
import { formatHostPort, RateLimiter } from "@ingot/service";
import type { Context } from "../context.ts";
import { peerAddress } from "../grpc.ts";
import type { Installation } from "../installation.ts";
import { isWireguardKey } from "../keys.ts";
import { addressOf } from "../nodes.ts";
import { admit, type Applicant } from "./admit.ts";
import { chooseAddress } from "./assign.ts";

class Provisioner {
  readonly #context: Context;
  readonly #perAllocation = new RateLimiter({ perSecond: 1, burst: 20 });
  readonly #perStranger = new RateLimiter({ perSecond: 5, burst: 50 });
  /** Bounds what callers with many addresses can make us ask the API server. */
  readonly #allStrangers = new RateLimiter({ perSecond: 20, burst: 200 });
  readonly #complaints = new RateLimiter({ perSecond: 1 / 300, burst: 1 });
  /** Writes under way, whose addresses and keys the cache does not show yet. */
  readonly #pending = new Set<{ server: string; address: string; key: string }>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Gives the machine's address, with its prefix length. */
  async provision(request: ProvisionRequest, installation: Installation, call: HandlerContext): Promise<string> {
    const { nodes, kube, flags } = this.#context;
    const { nodeUuid: uuid, nodePublicKey: key, joinToken: token = "" } = request;
    if (!isWireguardKey(key) || key === installation.publicKey) {
      throw new ConnectError("node_public_key must be the machine's WireGuard key, in base64.", Code.InvalidArgument);
    }
    if (!parseUuid(uuid)) throw new ConnectError("node_uuid must be the machine's UUID.", Code.InvalidArgument);

    const sameUuid = nodes.withUuid(uuid);
    const named = serverInJoinToken(token);
    const successor = sameUuid.find((server) => recordsOf(server).holder?.replaces === named);
    const name = (successor ?? nodes.machine(named)?.server ?? sameUuid[0])?.metadata.name;
    const applicant: Applicant = { uuid, token, ambiguous: sameUuid.length > 1 };
    const policy = { joinKey: installation.joinKey, open: flags.provisionAuth === "none" };
    const likely = admit(name === undefined ? undefined : nodes.machine(name), applicant, policy);
    this.#limit(likely instanceof ConnectError ? undefined : likely.binding, call);

    return retryingConflicts(async () => {
      // A cache could let a released machine back in.
      const machine = name === undefined ? undefined : await readMachine(kube, name, call.signal);
      const verdict = admit(machine, applicant, policy);
      if (!(verdict instanceof ConnectError)) return this.#record(verdict.binding, key, installation);
      if (name !== undefined && machine?.binding) this.#complain(name, verdict);
      throw verdict;
    });
  }

  #limit(admitted: ServerBinding | undefined, { values, requestHeader }: HandlerContext): void {
    // Only strangers count against an address, because behind a NAT every machine shares one.
    const source = `${values.get(peerAddress)} ${requestHeader.get("x-forwarded-for")?.slice(0, 45) ?? ""}`;
    const allowed = admitted
      ? this.#perAllocation.allow(allocationOf(admitted))
      : this.#perStranger.allow(source) && this.#allStrangers.allow("");
    if (!allowed) throw new ConnectError("Too many requests for a tunnel. Try again shortly.", Code.ResourceExhausted);
  }

  /** Talos shows a refusal only on its console, and asks again and again. */
  #complain(server: string, { rawMessage }: ConnectError): void {
    if (!this.#complaints.allow(server)) return;
    const detail = `Refused a tunnel: ${rawMessage}`;
    this.#context.log.warn({ server }, detail);
    this.#context.timeline.publish({ step: Step.TALOS_EVENT, server, detail, warning: true });
  }

  async #record(binding: ServerBinding, key: string, { subnet }: Installation): Promise<string> {
    const { nodes, kube, log, timeline } = this.#context;
    const server = binding.metadata.name;
    const isTaken = (what: "address" | "key", value: string): boolean =>
      nodes.bindings.byIndex(what, value).some(({ metadata }) => metadata.name !== server) ||
      [...this.#pending].some((write) => write.server !== server && write[what] === value);
    // WireGuard knows a peer by its key, so whoever could name another's would take its tunnel away.
    if (isTaken("key", key)) {
      throw new ConnectError("Another machine has this WireGuard key. Restart to make a new one.", Code.AlreadyExists);
    }
    const address = chooseAddress(addressOf(binding), subnet, (host) => isTaken("address", host));
    const siderolink = { address: `${address}/${subnet.length}`, publicKey: key };
    if (sameJson(siderolink, binding.spec.siderolink)) return siderolink.address;

    const write = { server, address, key };
    this.#pending.add(write);
    await kube.swap(serverBindings, binding, { spec: { siderolink } }).finally(() => this.#pending.delete(write));
    log.info({ server, address }, "Provisioned a tunnel");
    const detail = `${address === addressOf(binding) ? "New key for" : "Tunnel address"} ${address}`;
    timeline.publish({ step: Step.LINKED, server, allocation: allocationOf(binding), detail });
    return siderolink.address;
  }
}

/** Machines are given an address, as by Sidero. A name that only the boot network's DNS knows is left to them. */
async function wireguardEndpoint({ flags }: Context): Promise<string> {
  const name = flags.wireguardEndpoint ?? flags.apiEndpoint;
  const { address } = await lookup(name, { order: "ipv4first" }).catch(() => ({ address: name }));
  return formatHostPort({ host: address, port: flags.wireguardPort });
}

/** Every replica provisions: that only writes the binding, from which the leader makes its peers. */
export function provisionRoutes(context: Context): (router: ConnectRouter) => void {
  const provisioner = new Provisioner(context);
  return (router) =>
    router.service(ProvisionService, {
      async provision(request, call) {
        const { installation } = context.secrets;
        if (!installation || context.nodes.stale) {
          throw new ConnectError("link-service has lost sight of the Kubernetes API. Try again.", Code.Unavailable);
        }
        return {
          nodeAddressPrefix: await provisioner.provision(request, installation, call),
          serverEndpoint: [await wireguardEndpoint(context)],
          serverPublicKey: installation.publicKey,
          serverAddress: installation.subnet.first,
        };
      },
    });
}
