import { environments, serverClasses, servers, type Environment, type Server, type ServerClass } from "@ingot/api";
import { rule, type Fault } from "@ingot/kube";
import { expressionFault, isAgentName, kernelArgsFault, selectorFault } from "@ingot/lifecycle";
import { patchFaults } from "@ingot/machine-config";

function classFaults(serverClass: ServerClass): Fault[] {
  const fault = selectorFault(serverClass);
  return fault ? [{ field: "spec.selector", message: `${fault}. Correct the selector.` }] : [];
}

function expressionFaults(serverClass: ServerClass): Fault[] {
  const fault = expressionFault(serverClass);
  const remedy = "docs/inventory.md lists the variables and functions.";
  return fault ? [{ field: "spec.qualifiers.expression", message: `${fault}. ${remedy}` }] : [];
}

/** The shortest that the config's address can be, so that nothing is refused which boot-service would take. */
const shortestAddress = "a:1";

/** No message quotes a URL or an argument, which may hold a secret. */
function environmentFaults(environment: Environment): Fault[] {
  const faults: Fault[] = [];
  if (isAgentName(environment.metadata.name)) {
    faults.push({
      field: "metadata.name",
      message: "This name belongs to the built-in agent. Give the Environment another.",
    });
  }
  for (const file of ["kernel", "initrd"] as const) {
    const url = environment.spec[file]?.url;
    if (url && !["http:", "https:"].includes(URL.parse(url)?.protocol ?? "")) {
      faults.push({
        field: `spec.${file}.url`,
        message: "This cannot be fetched. Give a URL that starts with http:// or https://.",
      });
    }
  }
  const argsFault = kernelArgsFault(environment, shortestAddress);
  return argsFault ? [...faults, { field: "spec.kernel.args", message: argsFault }] : faults;
}

const patchesOf = ({ spec }: Server | ServerClass): unknown => [spec.configPatches, spec.strategicPatches];
const unparsable = ({ spec }: Server | ServerClass): Fault[] => patchFaults(spec);

/** What the CRDs' schemas cannot say. */
export const rules = [
  rule(servers, unparsable, patchesOf),
  rule(serverClasses, unparsable, patchesOf),
  rule(serverClasses, classFaults),
  rule(serverClasses, expressionFaults, ({ spec }) => spec.qualifiers?.expression),
  rule(environments, environmentFaults),
];
