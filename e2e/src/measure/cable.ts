import { ip } from "../lab/network.ts";
import { isIsolated } from "./isolate.ts";

/** Every cable has the same addresses, so that each server is sent the same bytes. */
export const SERVER_ADDRESS = "10.78.0.1";
const CLIENT_ADDRESS = "10.78.0.2";

interface Command {
  command: string;
  args: string[];
}

/** Each end turns a command into one that runs there, and keeps its pid. */
export type Cable = Record<"atServer" | "atClient", (command: string, args: string[]) => Command>;

interface CableOptions {
  /** The server's end is in the benchmark's own namespace, beside the stack. */
  serverIsHere?: boolean;
  /** False leaves the client's end like a machine that has only just been switched on. */
  clientHasAddress?: boolean;
}

const within =
  (namespace: string | undefined) =>
  (command: string, args: string[]): Command =>
    namespace ? { command: "nsenter", args: [`--net=/run/netns/${namespace}`, command, ...args] } : { command, args };

/** An Ethernet link between two network namespaces. It goes with the benchmark's own. */
export async function layCable(name: string, options: CableOptions = {}): Promise<Cable> {
  if (!isIsolated()) throw new Error("A cable may be laid only in a benchmark that is isolated.");
  const { serverIsHere = false, clientHasAddress = true } = options;
  const [client, server] = [`${name}-client`, serverIsHere ? undefined : `${name}-server`];
  const there = server ? `-n ${server} ` : "";
  for (const line of [
    ...(server ? [`netns add ${server}`, `${there}link set lo up`] : []),
    `netns add ${client}`,
    // A veth would carry a whole batch of datagrams as one. A wire carries frames, so the sender must cut it up.
    `${there}link add boot0 gso_max_segs 1 type veth peer name eth0 netns ${client}`,
    `${there}address add ${SERVER_ADDRESS}/24 broadcast + dev boot0`,
    `${there}link set boot0 up`,
    `-n ${client} link set eth0 up`,
    `-n ${client} ${clientHasAddress ? `address add ${CLIENT_ADDRESS}/24` : "route add default"} dev eth0`,
  ]) {
    await ip(line);
  }
  return { atServer: within(server), atClient: within(client) };
}
