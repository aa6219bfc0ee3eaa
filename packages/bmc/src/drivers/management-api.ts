import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import type { Bmc, Power } from "../bmc.ts";
import { BmcError, closedError, unsupported } from "../error.ts";
import { queued } from "../queued.ts";
import { readBody } from "../read-body.ts";

export interface ManagementApiOptions {
  /** "host:port" */
  endpoint: string;
  /** For a whole call. Ten seconds unless set. */
  timeoutMs?: number;
}

const maxBodyKib = 64;
const remedy = "Check the endpoint, and the service behind it.";

/** Sidero's HTTP management API, which virtual machines have in place of a BMC. */
export function managementApi({ endpoint, timeoutMs = 10_000 }: ManagementApiOptions): Bmc {
  const base = /^[\w.:[\]-]+$/.test(endpoint) ? URL.parse(`http://${endpoint}`) : null;
  if (!base) {
    throw new BmcError("InvalidSettings", "The management API endpoint is not host:port. Drop any scheme or path.");
  }
  const name = `The management API at ${endpoint}`;
  const closing = new AbortController();

  const call = async (method: "GET" | "POST", path: string): Promise<string> => {
    const signal = AbortSignal.any([closing.signal, AbortSignal.timeout(timeoutMs)]);
    // A connection of its own: no proxy from the environment, and no stale socket to lose a command on.
    const outgoing = request(new URL(path, base), { method, signal, agent: false });
    // An error after the headers also ends the body, and is reported from there.
    outgoing.on("error", () => undefined).end();
    try {
      const [response] = (await once(outgoing, "response")) as [IncomingMessage];
      if (response.statusCode !== 200) {
        throw new BmcError("CommandFailed", `${name} answered ${path} with ${response.statusCode ?? 0}. ${remedy}`);
      }
      return await readBody(response, maxBodyKib, name);
    } catch (error) {
      if (error instanceof BmcError) throw error;
      if (closing.signal.aborted) throw closedError();
      const cause = signal.aborted ? "timed out" : ((error as NodeJS.ErrnoException).code ?? "connection failed");
      throw new BmcError("Unreachable", `${name} does not answer (${cause}). ${remedy}`);
    } finally {
      outgoing.destroy();
    }
  };

  const noMedia = unsupported(`${name} has no virtual media. Boot from the network, or use a Redfish BMC.`);

  return queued({
    async power() {
      const power = parseStatus(await call("GET", "/status"));
      if (!power) throw new BmcError("BadResponse", `${name} sent a status without a boolean PoweredOn. ${remedy}`);
      return power;
    },
    async setPower(to) {
      await call("POST", to === "on" ? "/poweron" : "/poweroff");
    },
    async bootFromNetworkOnce() {
      await call("POST", "/pxeboot");
    },
    shutDown: unsupported(`${name} cannot shut a machine down. Do that from its operating system, or power it off.`),
    setLocator: unsupported(`${name} has no locator LED. That takes an IPMI or Redfish BMC.`),
    inspect: unsupported(`${name} knows nothing of the hardware. Boot the machine into the agent instead.`),
    bootFromMediaOnce: noMedia,
    ejectMedia: noMedia,
    [Symbol.asyncDispose]() {
      closing.abort();
      return Promise.resolve();
    },
  });
}

function parseStatus(body: string): Power | undefined {
  try {
    // Servers written against Go's JSON decoder spell the key in any case.
    const fields: [string, unknown][] = Object.entries(JSON.parse(body) as object);
    const on = fields.find(([key]) => key.toLowerCase() === "poweredon")?.[1];
    if (typeof on !== "boolean") return undefined;
    return on ? "on" : "off";
  } catch {
    return undefined;
  }
}
