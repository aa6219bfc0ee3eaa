import type { api } from "../api/session.ts";

type Change = NonNullable<Parameters<typeof api.changeServers>[0]["change"]>;

export interface Deed {
  /** It is followed by the servers, as in "Accept 3 servers". */
  verb: string;
  effect: string;
  change: Change;
  destructive?: boolean;
  /** The controller refuses it for a server in use, unless it comes with that server's override code. */
  interrupts?: boolean;
}

export const deeds = {
  accept: {
    verb: "Accept",
    effect: "Accepting a machine that Ingot discovered wipes all of its disks. That cannot be undone.",
    change: { case: "accept", value: {} },
    destructive: true,
  },
  cordon: {
    verb: "Cordon",
    effect: "No new claim gets a cordoned server. One that holds it keeps it.",
    change: { case: "cordon", value: true },
  },
  uncordon: {
    verb: "Uncordon",
    effect: "A waiting claim may take it at once.",
    change: { case: "cordon", value: false },
  },
  wipe: {
    verb: "Wipe",
    effect: "This destroys everything on the disks, and cannot be undone.",
    change: { case: "wipe", value: {} },
    destructive: true,
  },
} satisfies Record<string, Deed>;

const action = (value: string, verb: string, effect: string, interrupts = false): Deed => ({
  ...{ verb, effect, interrupts, destructive: interrupts },
  change: { case: "action", value },
});

export const powerDeeds = [
  action("power-on", "Power on", "It starts from the network, and an installed one goes on to its disk."),
  action("shutdown", "Shut down", "Its operating system is asked to shut down.", true),
  action("power-off", "Power off", "The power is cut at once. What has not been written to disk is lost.", true),
  action("reboot", "Restart", "The power is cut at once, and it starts from the network.", true),
  action("locator-on", "Light the locator of", "Its LED shows where it is in the rack."),
  action("locator-off", "Put out the locator of", "Its LED goes off."),
];

/** Reads "rack=7 old-" as kubectl label would. Gives the fault instead, in words, if there is one. */
export function relabelling(text: string): Deed | string {
  const [set, remove] = [new Map<string, string>(), [] as string[]];
  for (const word of text.split(/[\s,]+/).filter(Boolean)) {
    const [, key, value] = /^([^=]+)=([^=]*)$/.exec(word) ?? [];
    if (key && value !== undefined) set.set(key, value);
    else if (/^[^=]+-$/.test(word)) remove.push(word.slice(0, -1));
    else return `"${word}" is neither key=value nor key-.`;
  }
  if (set.size + remove.length === 0) return "Write key=value to set a label, or key- to remove one.";
  const effect = "Labels decide which classes a server is in.";
  return { verb: "Label", effect, change: { case: "label", value: { set: Object.fromEntries(set), remove } } };
}
