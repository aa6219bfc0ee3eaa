import { randomUUID } from "node:crypto";
import { type CallOptions, type Client, Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-node";
import { AgentService, type Inventory, type WatchOrdersResponse } from "@ingot/proto";
import type { KernelArgs } from "./kernel-args.ts";
import { PinnedConnection } from "./pinned-connection.ts";
import { backOff, type Timing } from "./timing.ts";

/** The largest is a config, which with its patches has up to 4 MiB, and a third more inside an Ignition config. */
const MAX_RESPONSE_BYTES = 8 * 1024 * 1024;
const SESSION_OVER = [Code.Unauthenticated, Code.NotFound];
const BOOT_TOKEN_REFUSED = [...SESSION_OVER, Code.PermissionDenied, Code.FailedPrecondition];
// A broken connection surfaces under many codes, so it is the final answers that are listed.
const FINAL = [Code.InvalidArgument, Code.FailedPrecondition, Code.PermissionDenied, Code.Unimplemented];

type Rpc<T> = (client: Client<typeof AgentService>, options: CallOptions) => Promise<T>;

interface SessionOptions {
  args: KernelArgs;
  timing: Timing;
  /** Ends with the agent. */
  signal: AbortSignal;
  localAddress: string | undefined;
  takeInventory: () => Promise<Inventory>;
  /** Called when only a new boot can help. It must abort `signal`. */
  reboot: (reason: string) => void;
  log: (message: string) => void;
}

/** The agent's line to agent-api. It registers when it has to, and carries calls through outages. */
export class Session {
  /** Known only to agent-api, which can then tell this agent from another that poses as the machine. */
  readonly agentId = randomUUID();
  readonly #options: SessionOptions;
  readonly #connection: PinnedConnection;
  readonly #client: Client<typeof AgentService>;
  #token: string | undefined;
  /** Ends the order stream that is open. */
  #superseded = new AbortController();
  #registering: Promise<string> | undefined;

  constructor(options: SessionOptions) {
    const { api, pins } = options.args;
    this.#options = options;
    this.#connection = new PinnedConnection(api, pins, options.timing.callMs, options.localAddress);
    const transport = createConnectTransport({
      httpVersion: "2",
      baseUrl: api.origin,
      sessionManager: this.#connection,
      readMaxBytes: MAX_RESPONSE_BYTES,
    });
    this.#client = createClient(AgentService, transport);
  }

  /** Makes a call until agent-api gives a final answer or the tries are used up. Being told to wait uses none. */
  async call<T>(rpc: Rpc<T>, signal: AbortSignal, tries = Infinity): Promise<T> {
    for (let failures = 0, spent = 0; ; failures++) {
      const token = await this.#sessionToken(signal);
      try {
        return await rpc(this.#client, { ...authorized(token, signal), timeoutMs: this.#options.timing.callMs });
      } catch (error) {
        signal.throwIfAborted();
        const { code } = this.#noteFailure(error, token);
        if (code !== Code.ResourceExhausted) spent++;
        if (FINAL.includes(code) || spent >= tries) throw error;
        await backOff(failures, this.#options.timing, signal, code);
      }
    }
  }

  /** Passes on every message of the order stream, across any number of connections, until the agent stops. */
  async watchOrders(onOrder: (order: WatchOrdersResponse["order"]) => void): Promise<never> {
    const { signal, timing } = this.#options;
    for (let failures = 0; ; failures++) {
      let token = await this.#sessionToken(signal);
      const silent = new AbortController();
      const { signal: superseded } = (this.#superseded = new AbortController());
      const watchdog = setTimeout(() => {
        silent.abort(new ConnectError("the order stream has gone silent", Code.DeadlineExceeded));
      }, timing.silenceMs);
      try {
        const options = authorized(token, AbortSignal.any([signal, silent.signal, superseded]));
        for await (const { order, sessionToken, tlsPins } of this.#client.watchOrders(
          { agentId: this.agentId },
          options,
        )) {
          superseded.throwIfAborted();
          watchdog.refresh();
          failures = 0;
          if (sessionToken !== "") token = this.#token = sessionToken;
          if (tlsPins.length > 0) this.#connection.pins = tlsPins;
          onOrder(order);
        }
      } catch (error) {
        signal.throwIfAborted();
        if (superseded.aborted) continue;
        this.#noteFailure(silent.signal.aborted ? silent.signal.reason : error, token);
      } finally {
        clearTimeout(watchdog);
      }
      await backOff(failures, timing, signal);
    }
  }

  /** Goes on with a token that says more. A stream keeps the one that opened it, so that is opened anew. */
  adopt(token: string): void {
    this.#token = token;
    this.#superseded.abort();
  }

  close(): void {
    this.#connection.close();
  }

  async #sessionToken(signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    if (this.#token !== undefined) return this.#token;
    this.#registering ??= this.#register().finally(() => (this.#registering = undefined));
    const token = await this.#registering;
    signal.throwIfAborted();
    return token;
  }

  async #register(): Promise<string> {
    const { args, signal, timing, takeInventory, reboot, log } = this.#options;
    const options = { ...authorized(args.bootToken, signal), timeoutMs: timing.callMs };
    let inventory: Inventory | undefined;
    for (let failures = 0; ; failures++) {
      try {
        inventory ??= await takeInventory();
        const { serverName, sessionToken } = await this.#client.register({ inventory }, options);
        log(`Registered as Server ${serverName}`);
        return (this.#token = sessionToken);
      } catch (error) {
        signal.throwIfAborted();
        const { code } = this.#noteFailure(error, args.bootToken);
        if (BOOT_TOKEN_REFUSED.includes(code)) reboot("agent-api refused the boot token");
        await backOff(failures, timing, signal, code);
      }
    }
  }

  #noteFailure(cause: unknown, token: string): ConnectError {
    const { timing, reboot, log } = this.#options;
    const error = ConnectError.from(cause);
    log(error.message.replaceAll(token, "(token)"));
    if (SESSION_OVER.includes(error.code) && token === this.#token) this.#token = undefined;
    if (error.code === Code.DeadlineExceeded) this.#connection.drop();
    // The key was replaced while the agent was cut off. Only the kernel command line can bring the new pin.
    const { wrongPinSince } = this.#connection;
    if (wrongPinSince !== undefined && performance.now() - wrongPinSince >= timing.wrongPinMs) {
      reboot("agent-api's TLS key matches none of the pins");
    }
    return error;
  }
}

function authorized(token: string, signal: AbortSignal): CallOptions {
  return { headers: { authorization: `Bearer ${token}` }, signal };
}
