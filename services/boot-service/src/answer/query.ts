import { type Architecture, type MachineVariables, parseMac, parseUuid } from "@ingot/lifecycle";

/** Who asks what to boot. One of `uuid` and `mac` may be empty. */
export interface BootQuery extends MachineVariables {
  architecture: Architecture;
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
  const labels = { serial: text("serial"), hostname: text("hostname"), domain: text("domain") };
  // BIOS builds of iPXE say i386, even on a 64-bit machine.
  return { uuid, mac, ...labels, architecture: parameters.get("arch") === "arm64" ? "arm64" : "amd64" };
}
