import type { Rule } from "./judge.ts";

interface Patch {
  /** From the root of the checkout. */
  file: string;
  remove: string;
  /** What stands in its place, if the code needs anything there. */
  put?: string;
}

/** For each rule, the guard that keeps it, and the edits that take that guard out of the services. */
export const breaks: Record<Rule, { guard: string; patches: Patch[] }> = {
  "live-data-written": {
    guard: "An installed machine is sent to its disk, and its config is closed.",
    patches: [
      {
        file: "packages/lifecycle/src/boot.ts",
        remove: 'machine.server.spec.pxeBootAlways ? "environment" : "disk"',
        put: '"environment"',
      },
    ],
  },
  "live-server-cycled": {
    guard: "A server that is in use is restarted only with its override code.",
    patches: [
      {
        file: "packages/lifecycle/src/actions.ts",
        remove: "interrupts(name) ? overrideCodeOf(machine) : undefined",
        put: "undefined",
      },
    ],
  },
  "two-owners": {
    guard: "A binding locks its server, and the record of its holder bars a second hand-out.",
    patches: [
      {
        file: "packages/lifecycle/src/allocation.ts",
        remove: "if (binding) return `It is allocated to ${ownerOf(binding)}.`;",
        put: 'if (assess(machine).state === "provisioned") return undefined;',
      },
      {
        file: "services/controller/src/claims/binding.ts",
        remove: "await kube.create(serverBindings, {",
        put: "await kube.apply(serverBindings, {",
      },
      {
        file: "packages/lifecycle/src/situation.ts",
        remove: 'if (isOccupied(machine)) return { state: "occupied" };',
        put: `if (installed && machine.binding && !wipe) {
          return { state: "reserved", mark: { disks: [] }, allocation: allocationOf(machine.binding) };
        }`,
      },
    ],
  },
  "earlier-data-seen": {
    guard: "A server is clean only if every disk was wiped and read back.",
    patches: [
      { file: "packages/lifecycle/src/wipe.ts", remove: "faultsOf(machine.server, order, attempt, disks)", put: "[]" },
    ],
  },
  "wrong-machine": {
    guard: "A config token is good only for the allocation that it names.",
    patches: [{ file: "packages/lifecycle/src/config.ts", remove: " || grant.allocation !== allocationOf(binding)" }],
  },
  "no-convergence": {
    guard: "A server that is in use is switched on again when it is found off.",
    patches: [{ file: "packages/lifecycle/src/power.ts", remove: "  keepOn: true,", put: "  keepOn: false," }],
  },
};

export const isRule = (name: string): name is Rule => Object.hasOwn(breaks, name);

/** The source without the guard. Throws unless the patch fits in exactly one place. */
export function patched(source: string, { file, remove, put = "" }: Patch): string {
  const parts = source.split(remove);
  if (parts.length === 2) return parts.join(put);
  throw new Error(
    `A patch no longer applies: ${file} has ${JSON.stringify(remove)} ${parts.length - 1} times, not once. ` +
      "Bring e2e/src/chaos/breaks.ts up to date.",
  );
}
