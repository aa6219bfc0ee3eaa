import { type Architecture, type MachineVariables, parseMac, parseUuid, type StaticNetwork } from "@ingot/lifecycle";

/** Who asks what to boot. One of `uuid` and `mac` may be empty. */
export interface BootQuery extends MachineVariables {
  architecture: Architecture;
  /** The tag of the interface that asks, if the loader knows of one. */
  vlan?: number;
  /** An agent asks, which can have agent-api open a sealed answer. */
  canSeal?: boolean;
}

/** The query, or what is wrong with it. No value that fails to parse goes any further, not even into the message. */
export function parseBootQuery(parameters: URLSearchParams): BootQuery | string {
  const repeated = ["uuid", "mac", "arch"].find((name) => parameters.getAll(name).length > 1);
  if (repeated) return `The parameter ${repeated} is given more than once.`;

  const read = (name: string, parse: (text: string) => string | undefined): string | undefined => {
    const text = parameters.get(name);
    return text ? parse(text) : "";
  };
  const uuid = read("uuid", parseUuid);
  const mac = read("mac", parseMac);
  if (uuid === undefined) return "The parameter uuid must look like 4c4c4544-0042-3510-8052-b4c04f564433.";
  if (mac === undefined) return "The parameter mac must look like 52-54-00-12-34-56.";
  if (!uuid && !mac) return "Name the machine with the parameters uuid and mac.";
  const text = (name: string): string => parameters.get(name)?.slice(0, 256) ?? "";
  // iPXE has no setting for the tag, but names a VLAN's interface after it, as in net0-100.
  const tag = Number(/^net\d+-(\d{1,4})$/.exec(text("ifname"))?.[1]);
  const vlan = tag >= 1 && tag <= 4094 ? tag : undefined;
  // BIOS builds of iPXE say i386, even on a 64-bit machine.
  const architecture = parameters.get("arch") === "arm64" ? "arm64" : "amd64";
  return { uuid, mac, serial: text("serial"), hostname: text("hostname"), domain: text("domain"), vlan, architecture };
}

/** The loader's tag holds for its own interface, unless the Server or a Subnet gives one. */
export function withLoadersVlan(
  network: StaticNetwork | undefined,
  { mac, vlan }: BootQuery,
): StaticNetwork | undefined {
  const applies = vlan !== undefined && network?.vlan === undefined && (network?.mac ?? mac) === mac;
  return applies ? { ...network, mac: mac || undefined, vlan } : network;
}
