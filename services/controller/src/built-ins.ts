import { anyClassName, baseKernelArgs, defaultEnvironmentName, environments, serverClasses } from "@ingot/api";
import type { Controller } from "@ingot/kube";
import type { Context } from "./context.ts";

interface DefaultAssets {
  kernelUrl: string;
  initrdUrl: string;
}

/** Keeps the class `any` and the Environment `default` in being. Edits stay, as in Sidero, except qualifiers on `any`. */
export function builtInController(context: Context, { kernelUrl, initrdUrl }: DefaultAssets): Controller {
  const { kube } = context;

  async function keepClass(): Promise<void> {
    const existing = context.classes.get(anyClassName);
    if (!existing) await kube.create(serverClasses, { metadata: { name: anyClassName }, spec: {} });
    else if (Object.keys(existing.spec.qualifiers ?? {}).length > 0) {
      await kube.patch(serverClasses, existing, { spec: { qualifiers: null } });
    }
  }

  async function keepEnvironment(): Promise<void> {
    if (context.environments.get(defaultEnvironmentName)) return;
    const args = [...baseKernelArgs, "earlyprintk=ttyS0", "talos.platform=metal"].toSorted();
    await kube.create(environments, {
      metadata: { name: defaultEnvironmentName },
      spec: { kernel: { url: kernelUrl, args }, initrd: { url: initrdUrl } },
    });
  }

  const builtIns = context.controller({
    name: "built-ins",
    reconcile: (key) => (key === anyClassName ? keepClass() : keepEnvironment()),
  });
  context.classes.onChange(() => builtIns.enqueue(anyClassName));
  context.environments.onChange(() => builtIns.enqueue(defaultEnvironmentName));
  builtIns.enqueue(anyClassName);
  builtIns.enqueue(defaultEnvironmentName);
  return builtIns;
}
