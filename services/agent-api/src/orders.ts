import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { readMachine } from "@ingot/fleet";
import { systemClock } from "@ingot/kube";
import { decideOrder, isCurrentSession, isEntrustedAgent, recordsOf, type Machine, type Order } from "@ingot/lifecycle";
import type { WatchOrdersResponseSchema } from "@ingot/proto";
import type { Part } from "@ingot/service";
import { Gauge } from "prom-client";
import type { Context } from "./context.ts";
import { isSubject, serverGone, sessionToken, type Session } from "./session.ts";
import { orderedMethodOf } from "./wipes.ts";

type Response = MessageInitShape<typeof WatchOrdersResponseSchema>;

/** The protocol promises a message every 30 seconds, by which an agent tells a quiet stream from a dead one. */
const repeatMs = 25_000;

/** Older streams make way, as they are mostly those of a boot that was cut short. */
const streamsPerServer = 4;

/** One open stream: something to sleep on until there is news. */
class Listener {
  #news = false;
  #wake: (() => void) | undefined;
  ended = false;

  notify(): void {
    this.#news = true;
    this.#wake?.();
  }

  end(): void {
    this.ended = true;
    this.notify();
  }

  async wait(ms: number): Promise<void> {
    if (!this.#news) {
      const { promise, resolve } = Promise.withResolvers<undefined>();
      this.#wake = () => resolve(undefined);
      const cancel = systemClock.after(ms, this.#wake);
      await promise;
      cancel();
    }
    this.#news = false;
  }
}

function messageOf(context: Context, { server }: Machine, order: Order): Response["order"] {
  switch (order.kind) {
    case "wait":
    case "reboot":
      return { case: order.kind, value: { reason: order.reason } };
    case "inspect":
      return { case: "inspect", value: { id: order.id } };
    case "confirm":
      return { case: "confirm", value: { allocation: order.allocation } };
    case "install":
      return { case: "install", value: { orderId: order.id, round: order.round } };
    case "hand-over":
      return context.flags.kexec
        ? { case: "handOver", value: { installId: order.install } }
        : { case: "reboot", value: { reason: order.reason } };
    case "sealed-hand-over":
      return context.flags.kexec && server.spec.boot?.kexec !== false
        ? { case: "handOver", value: { sealed: true } }
        : {
            case: "wait",
            value: { reason: "An attested machine starts its Environment only by kexec, which is off." },
          };
    case "prove":
      return { case: "prove", value: { verifiers: order.verifiers, round: order.round } };
    case "wipe": {
      const { id: orderId, failures, onlyIfBlank } = order;
      const method = orderedMethodOf(context, server);
      return { case: "wipe", value: { orderId, failures, onlyIfBlank, method, planned: true } };
    }
  }
}

function renewal(context: Context, machine: Machine, session: Session): Response {
  if (!isCurrentSession(machine, session.allocation)) return {};
  const allocation = recordsOf(machine.server).holder?.allocation ?? "";
  return {
    sessionToken: sessionToken(context, machine.server, allocation, session.attested),
    tlsPins: context.keys.current().pins,
  };
}

/** Orders come from the cache. That is safe because the agent must ask again, uncached, before it writes anything. */
export class OrderStreams implements Part {
  readonly name = "the order streams";
  readonly #context: Context;
  readonly #listeners = new Map<string, Set<Listener>>();
  readonly #open: Gauge;
  #draining = false;

  constructor(context: Context) {
    this.#context = context;
    this.#open = new Gauge({
      name: "ingot_agent_streams",
      help: "Agents waiting for orders.",
      registers: [context.metrics],
    });
    context.fleet.onChange((name) => this.#listeners.get(name)?.forEach((listener) => listener.notify()));
    context.keys.onChange(() => this.#listeners.forEach((listeners) => listeners.forEach((each) => each.notify())));
  }

  start(): void {
    this.#draining = false;
  }

  stop(): void {
    this.#draining = true;
    for (const listeners of this.#listeners.values()) for (const listener of listeners) listener.end();
  }

  async *watch(opened: Session, agentId: string, signal: AbortSignal): AsyncGenerator<Response> {
    const context = this.#context;
    let session = opened;
    // The agent may have registered with another replica a moment ago.
    if (!isSubject(context.fleet.machine(session.server), session)) {
      await readMachine(context.kube, session.server).catch(() => {
        throw new ConnectError("agent-api is cut off from Kubernetes. Try again.", Code.Unavailable);
      });
    }

    using subscription = this.#subscribe(session.server, signal);
    let sent = { news: "", at: -Infinity };
    while (!subscription.listener.ended) {
      const machine = context.fleet.machine(session.server);
      if (!isSubject(machine, session)) throw serverGone(session);
      if (isEntrustedAgent(machine, agentId))
        session = { ...session, allocation: recordsOf(machine.server).holder?.allocation ?? "" };
      const order = decideOrder(machine, session.allocation, context.flags.observeOnly, session.attested);
      // New pins and a new signing key go out at once, so that the whole propagation delay is left for outages.
      const { pins, ring } = context.keys.current();
      const message = messageOf(context, machine, order);
      const news = JSON.stringify([message, pins, ring[0]?.id]);
      if (news !== sent.news || performance.now() - sent.at >= repeatMs) {
        sent = { news, at: performance.now() };
        yield { order: message, ...renewal(context, machine, session) };
      }
      await subscription.listener.wait(sent.at + repeatMs - performance.now());
    }
    throw new ConnectError("This stream has ended. Open another.", Code.Unavailable);
  }

  #subscribe(name: string, signal: AbortSignal): Disposable & { listener: Listener } {
    const listener = new Listener();
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    for (const old of [...listeners].slice(0, -streamsPerServer)) old.end();
    if (this.#draining || signal.aborted) listener.end();
    signal.addEventListener("abort", () => listener.end(), { once: true });
    this.#open.inc();
    return {
      listener,
      [Symbol.dispose]: () => {
        this.#open.dec();
        listeners.delete(listener);
        if (listeners.size === 0) this.#listeners.delete(name);
      },
    };
  }
}
