import type { Environment } from "@ingot/api";

/** A URL as an Environment's status shows it. */
export function withoutLogin(url: string): string {
  return url.replace(/^(\s*[a-z]*:?[/\\]*)[^/?#]*@/i, "$1");
}

/** Why a machine could not boot the Environment of this name. Undefined if it could. */
export function environmentFault(name: string, environment: Environment | undefined): string | undefined {
  if (!environment) return `There is no Environment ${name}. "kubectl get environments" lists them.`;
  const { kernel, initrd } = environment.spec;
  if (!kernel?.url) return `Environment ${name} has no kernel. Set its spec.kernel.url.`;

  for (const [file, { url, sha512 = "" } = {}] of Object.entries({ kernel, initrd })) {
    if (!url) continue;
    const condition = environment.status?.conditions?.find(
      (each) => each.url === withoutLogin(url) && (each.sha512 ?? "").toLowerCase() === sha512.toLowerCase(),
    );
    if (condition?.status !== "True") {
      return `The ${file} of Environment ${name} is not ready. ${condition?.message ?? "boot-service has yet to fetch it."}`;
    }
  }
  return undefined;
}
