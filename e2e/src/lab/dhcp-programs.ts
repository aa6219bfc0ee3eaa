import { join } from "node:path";
import { cacheDir, fetchDebian, installOnce, type RunningProcess, startProcess } from "@ingot/local-cluster";
import { labContext } from "./context.ts";

const PACKAGES = ["busybox-static", "isc-dhcp-client", "isc-dhcp-relay", "kea-dhcp4-server"];
const PATHS = {
  busybox: "bin/busybox",
  dhclient: "sbin/dhclient",
  dhcrelay: "usr/sbin/dhcrelay",
  "kea-dhcp4": "usr/sbin/kea-dhcp4",
};

const root = (): string => join(cacheDir(), "programs", "dhcp");

/** They are unpacked, not installed: their packages would start daemons, and change how this machine gets its address. */
export function fetchDhcpPrograms(): Promise<void> {
  return installOnce(root(), "DHCP clients, a relay and Kea", (dir) =>
    fetchDebian(PACKAGES, dir, { missingLibraries: true }),
  );
}

/** Starts one of them, or dnsmasq, in a network namespace of the suite. It logs to NAMESPACE-PROGRAM.log. */
export function startIn(namespace: string, program: keyof typeof PATHS | "dnsmasq", args: string[]): RunningProcess {
  const { dir } = labContext();
  return startProcess({
    name: program,
    command: "ip",
    args: ["netns", "exec", namespace, program === "dnsmasq" ? program : join(root(), PATHS[program]), ...args],
    env: { LD_LIBRARY_PATH: join(root(), "usr/lib/x86_64-linux-gnu"), KEA_PIDFILE_DIR: dir, KEA_LOCKFILE_DIR: dir },
    log: join(dir, `${namespace}-${program}.log`),
  });
}

/** Stands in for the clients' own scripts, which would rewrite this machine's resolv.conf and host name. */
export const clientScript = join(import.meta.dirname, "scripts/dhcp-client");

/** What `clientScript` was told at each of its runs. */
export function clientEvents(client: RunningProcess): Record<string, string>[] {
  const runs = client.output().matchAll(/^-- begin\n([^]*?)^-- end$/gm);
  return [...runs].map(([, lines = ""]) =>
    Object.fromEntries([...lines.matchAll(/^(\w+)=(.*)$/gm)].map(([, name = "", value = ""]) => [name, value])),
  );
}
