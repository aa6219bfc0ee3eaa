import { parseCommandLine } from "@ingot/agent-core";
import { type BootContext, bootMacOf } from "../boot-context.ts";

interface Told {
  /** Without it, the software finds the NIC that is plugged in. */
  mac: string | undefined;
  vlan: string | undefined;
  hasAddress: boolean;
}

function toldToAgent(args: Map<string, string>): Told {
  return { mac: args.get("sidero.mac"), vlan: args.get("ingot.vlan"), hasAddress: args.has("ingot.address") };
}

/** As dracut and Talos read them. */
function toldToInstaller(args: Map<string, string>): Told {
  const [ip = "", vlan = ""] = [args.get("ip"), args.get("vlan")];
  const named = args.get("BOOTIF")?.slice("01-".length) ?? args.get("ifname")?.replace(/^\w+:/, "");
  return {
    mac: named ?? /enx([\da-f]{12})/.exec(`${ip} ${vlan}`)?.[1],
    vlan: /\.(\d+):/.exec(vlan)?.[1],
    hasAddress: /^[\d[]/.test(ip),
  };
}

const digitsOf = (mac: string): string => mac.toLowerCase().replace(/[:-]/g, "");

/** Throws unless these kernel arguments get the machine onto its boot network. No simulated packet carries a tag. */
export function checkNetwork(context: BootContext, what: "agent" | "installer", commandLine: string): void {
  const { bootVlan, noDhcp } = context.quirks;
  const { mac, vlan, hasAddress } = (what === "agent" ? toldToAgent : toldToInstaller)(parseCommandLine(commandLine));
  const fail = (why: string): Error => new Error(`The ${what} has no network: ${why}`);
  if (mac && digitsOf(mac) !== digitsOf(bootMacOf(context))) throw fail(`the NIC ${mac} has no cable`);
  if (Number(vlan ?? 0) !== bootVlan) throw fail(`its port is ${bootVlan ? `on VLAN ${bootVlan}` : "untagged"}`);
  if (noDhcp && !hasAddress) throw fail("it was given no address, and there is no DHCP");
}
