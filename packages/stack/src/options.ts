import { machineServiceNames, serviceNames, unattendedServiceNames } from "@ingot/api/names";

export { machineServiceNames, serviceNames, unattendedServiceNames };

export type ServiceName = (typeof serviceNames)[number];

/** Flags by name, without the dashes: `{ "auto-accept-servers": true }`. */
export type Flags = Record<string, string | number | boolean>;

export interface StackOptions {
  /** Where state and logs are kept across runs. Without it, they are temporary. */
  dir?: string;
  /** False spares etcd its syncs, for a `dir` that will not be opened again. */
  durable?: boolean;
  /** Flags for each service. They beat the stack's own. */
  set?: Partial<Record<ServiceName, Flags>>;
  /** The services to start; by default, all but the console. The others wait for their own `start`. */
  services?: readonly ServiceName[];
  /** Record every API write in `auditLog`. */
  audit?: boolean;
  /** Set etcd and the API server up for thousands of machines, at the cost of memory. */
  large?: boolean;
  /** More for kube-apiserver. */
  apiServerFlags?: string[];
  /** The IPv4 address at which machines reach the services. The default is 127.0.0.1. */
  host?: string;
  /** An IPv6 address to use in its place, for all but DHCP, TFTP and the boot loaders. */
  ipv6Host?: string;
  /**
   * Serve machines on the standard ports of every interface, as in production, instead of free ports of `host`.
   * This answers DHCP broadcasts and needs root: use it only inside a network namespace of your own.
   */
  standardPorts?: boolean;
  /** A built agent, in place of the stand-in files that only simulated machines can boot. */
  agentDir?: string;
  /** Paths of a real kernel and initrd for Environment `default`, and its command line, in place of stand-ins. */
  environment?: { kernel: string; initrd: string; args?: readonly string[] };
  /** Runs once no other stack can be in the folder, and before anything starts. */
  prepareDir?: (dir: string) => Promise<void>;
  /** Gives up the start, and stops whatever has started. */
  signal?: AbortSignal;
  /** Told what the start is about to do. */
  onProgress?: (step: string) => void;
}
