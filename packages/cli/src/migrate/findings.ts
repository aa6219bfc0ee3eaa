import { bmcInterfaces, crds, type Environment, type Server, type ServerClass } from "@ingot/api";
import { keyOf } from "@ingot/kube";
import { hasPowerControl, isAgentName, kernelArgsFault, selectorFault } from "@ingot/lifecycle";
import { patchFaults } from "@ingot/machine-config";
import { isIngots, releaseAnnotation } from "./crds.ts";
import type { LiveCrd } from "./kinds.ts";
import { convertsWithSidero, rewriteAdvice, type Survey } from "./survey.ts";

function patchFindings({ spec }: Server | ServerClass): string[] {
  return patchFaults(spec).map(
    ({ field, message }) => `Ingot refuses ${field}, and any config that needs it: ${message}`,
  );
}

export function serverFindings(server: Server): string[] {
  const findings = patchFindings(server);
  if (!hasPowerControl(server)) {
    findings.push("It has no BMC with a login, so Ingot never switches it. After a release, restart it by hand.");
  } else if (!bmcInterfaces.includes(server.spec.bmc?.interface ?? "")) {
    findings.push(
      "Ingot has no driver for its spec.bmc.interface, and cannot switch it. Set that to lanplus, lan or redfish.",
    );
  }
  return findings;
}

/** For a Server without a binding. */
export function unboundOwnerFindings({ metadata }: Server, { metalMachines }: Survey): string[] {
  return metalMachines
    .filter(({ spec }) => spec.serverRef?.name === metadata.name)
    .map((owner) => `It MAY BE IN USE: MetalMachine ${keyOf(owner)} names it. See "To check" for how to adopt it.`);
}

function classFindings(serverClass: ServerClass): string[] {
  const fault = selectorFault(serverClass);
  return [
    ...patchFindings(serverClass),
    ...(fault ? [`Its selector is invalid, so it has no members: ${fault}.`] : []),
  ];
}

function environmentFindings(environment: Environment, endpoint: string): string[] {
  const { kernel, initrd } = environment.spec;
  const fault = kernelArgsFault(environment, endpoint);
  const hasOwnConfigUrl = kernel?.args?.some((arg) => /(^| )talos\.config=/.test(arg));
  return [
    isAgentName(environment.metadata.name) && "Ingot keeps this name for its agent. Copy it to another name.",
    fault !== undefined && `Ingot refuses to boot it: ${fault}`,
    [kernel, initrd].some((file) => file?.sha512) &&
      "Ingot checks its sha512, which Sidero never did. A wrong one keeps it from booting.",
    hasOwnConfigUrl && "It has its own talos.config. Ingot adds a token only if that URL names Ingot's endpoint.",
  ].filter((finding) => typeof finding === "string");
}

function storageFindings(crd: LiveCrd): string[] {
  const versions = crds.find(({ metadata }) => metadata.name === crd.metadata.name)?.spec.versions;
  const stored = versions?.find(({ storage }) => storage)?.name;
  const old = crd.status?.storedVersions?.filter((version) => version !== stored) ?? [];
  if (old.length === 0 || !convertsWithSidero(crd)) return [];
  return [
    `Objects still stored as ${old.join(", ")} cannot be read while Sidero is stopped. ${rewriteAdvice(crd.metadata.name)}`,
  ];
}

function releaseFindings(crd: LiveCrd): string[] {
  const release = crd.metadata.annotations?.[releaseAnnotation];
  if (release === undefined || isIngots(crd)) return [];
  return [
    `Helm release ${release} installed it. Never uninstall or upgrade that: it could take the CRD and all its objects.`,
  ];
}

function orphanFindings({ servers, bindings, metalMachines }: Survey): string[] {
  const known = new Set(servers.map(keyOf));
  const bound = new Set(bindings.map(keyOf));
  return [
    ...[...bound]
      .filter((name) => !known.has(name))
      .map((name) => `ServerBinding ${name}: It has no Server, so there is nothing to adopt.`),
    ...metalMachines.flatMap((machine) => {
      const name = machine.spec.serverRef?.name;
      if (!name || bound.has(name)) return [];
      const remedy = `If that machine runs for it: ingot adopt ${name} --metal-machine ${keyOf(machine)} --tokenless`;
      return `MetalMachine ${keyOf(machine)}: It names Server ${name}, but has no binding. ${remedy}`;
    }),
  ];
}

/** What Ingot would refuse or treat differently, apart from Servers. `endpoint` is host:port. */
export function otherFindings(survey: Survey, endpoint: string): string[] {
  const about = <T extends ServerClass | Environment | LiveCrd>(
    objects: T[],
    find: (object: T) => string[],
  ): string[] =>
    objects.flatMap((object) => find(object).map((text) => `${object.kind} ${object.metadata.name}: ${text}`));
  return [
    ...about(survey.classes, classFindings),
    ...about(survey.environments, (environment) => environmentFindings(environment, endpoint)),
    ...about(survey.crds, storageFindings),
    ...about(survey.crds, releaseFindings),
    ...orphanFindings(survey),
  ];
}
