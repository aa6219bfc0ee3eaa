import { environments, serverClasses, type Environment, type ServerClass } from "@ingot/api";
import { rule } from "@ingot/kube";
import { isAgentName, kernelArgsFault, selectorFault } from "@ingot/lifecycle";

function classFaults(serverClass: ServerClass): string[] {
  const fault = selectorFault(serverClass);
  return fault ? [`spec.selector: ${fault}. Correct the selector.`] : [];
}

/** The shortest that the config's address can be, so that nothing is refused which boot-service would take. */
const shortestAddress = "a:1";

/** No message quotes a URL or an argument, which may hold a secret. */
function environmentFaults(environment: Environment): string[] {
  const faults: string[] = [];
  if (isAgentName(environment.metadata.name)) {
    faults.push("metadata.name: This name belongs to the built-in agent. Give the Environment another.");
  }
  for (const file of ["kernel", "initrd"] as const) {
    const url = environment.spec[file]?.url;
    if (url && !["http:", "https:"].includes(URL.parse(url)?.protocol ?? "")) {
      faults.push(`spec.${file}.url: This cannot be fetched. Give a URL that starts with http:// or https://.`);
    }
  }
  const argsFault = kernelArgsFault(environment, shortestAddress);
  return argsFault ? [...faults, `spec.kernel.args: ${argsFault}`] : faults;
}

/** What the CRDs' schemas cannot say. */
export const rules = [rule(serverClasses, classFaults), rule(environments, environmentFaults)];
