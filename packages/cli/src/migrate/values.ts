import { Document } from "yaml";
import type { Deployment } from "./kinds.ts";

type Convert = (text: string) => string | number | boolean;

const asText: Convert = (text) => text;
const asBoolean: Convert = (text) => /^(1|t|true)$/i.test(text);
const asNumber: Convert = (text) => (/^\d+$/.test(text) ? Number(text) : text);

/** Where each of Sidero's flags goes among the chart's values. */
const places: Record<string, [path: string, convert: Convert]> = {
  "api-endpoint": ["global.endpoint", asText],
  "server-reboot-timeout": ["global.serverRebootTimeout", asText],
  "api-port": ["boot-service.ports.http", asNumber],
  "extra-agent-kernel-args": ["boot-service.flags.extra-agent-kernel-args", asText],
  "boot-from-disk-method": ["boot-service.flags.boot-from-disk-method", asText],
  "disable-dhcp-proxy": ["boot-service.flags.disable-dhcp-proxy", asBoolean],
  "auto-accept-servers": ["agent-api.flags.auto-accept-servers", asBoolean],
  "insecure-wipe": ["agent-api.flags.insecure-wipe", asBoolean],
  "auto-bmc-setup": ["agent-api.flags.auto-bmc-setup", asBoolean],
  "ipmi-pxe-method": ["power-service.flags.ipmi-pxe-method", asText],
  "wireguard-port": ["global.siderolink.wireguardPort", asNumber],
  "wireguard-endpoint": ["link-service.flags.wireguard-endpoint", asText],
  "negative-address-filter": ["link-service.flags.negative-address-filter", asText],
};

/** The flags of all of Sidero's containers. It writes "-" for one that is empty. */
export function flagsOf(manager: Deployment | undefined): Map<string, string> {
  const args = manager?.spec.template.spec.containers.flatMap(({ args = [] }) => args) ?? [];
  const flags = args.flatMap((arg, index): [string, string][] => {
    const [, name, inline] = /^--([a-z\d-]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const next = args[index + 1];
    const value = inline ?? (next === undefined || next.startsWith("--") ? "true" : next);
    return name === undefined || value === "" || value === "-" ? [] : [[name, value]];
  });
  return new Map(flags);
}

/** A values file for the chart that keeps Sidero's settings, and begins by only observing. */
export function helmValues(manager: Deployment | undefined): string {
  const flags = flagsOf(manager);
  const values = new Document({});
  const set = (path: string, value: unknown, comment?: string): void => {
    const node = values.createNode(value);
    if (comment) node.comment = ` ${comment}`;
    values.setIn(path.split("."), node);
  };

  set("global.endpoint", "", "Fill in the address at which machines reached Sidero.");
  set("global.observeOnly", true, "Until the Servers' ObserveOnly conditions say what you expect.");
  set("global.siderolink.enabled", true);
  for (const [name, [path, convert]] of Object.entries(places)) {
    const text = flags.get(name);
    if (text !== undefined) set(path, convert(text));
  }
  const apiPort = flags.get("api-port") ?? "8081";
  if (apiPort !== "8081") set("link-service.flags.api-port", asNumber(apiPort));
  if (manager?.spec.template.spec.hostNetwork) {
    set("boot-service.exposure", "hostNetwork", "Pin it to the endpoint's node with nodeSelector.");
  } else if (manager) {
    set("boot-service.exposure", "loadBalancer", "Sidero was behind a Service. Give this one the same address.");
  }
  return values.toString({ lineWidth: 0 }).trimEnd();
}
