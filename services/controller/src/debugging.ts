import { debuggingConfigurations } from "@ingot/api";
import { setConditions, type Controller, type WantedCondition } from "@ingot/kube";
import { askedLevel, type Service } from "@ingot/service";

/** Writes each DebuggingConfiguration's status. The services follow the spec, and do not wait for this. */
export function debuggingController({ kube, debugging, controller }: Service): Controller {
  async function reconcile(name: string): Promise<void> {
    const object = debugging.get(name);
    if (!object) return;
    const entries = (object.spec.configuration ?? []).flatMap(({ component }) => {
      const [own, winner] = [askedLevel([object], component), askedLevel(debugging.values(), component)];
      return own && winner ? { component, ...winner, overridden: own.level !== winner.level } : [];
    });
    const overrides = entries
      .filter(({ overridden }) => overridden)
      .map(({ by, level, component }) => `DebuggingConfiguration ${by} asks for ${level} for ${component}.`);
    const verdict: Omit<WantedCondition, "type"> =
      overrides.length > 0
        ? { status: "False", reason: "Overridden", message: `The most verbose level wins. ${overrides.join(" ")}` }
        : { status: "True", reason: "Accepted", message: "No other object asks for more." };

    const observedGeneration = object.metadata.generation;
    await kube.updateStatus(debuggingConfigurations, object, {
      levels: entries.map(({ component, level }) => `${component}=${level}`).join(",") || undefined,
      conditions: setConditions(object.status?.conditions, [{ type: "Ready", ...verdict, observedGeneration }]),
      observedGeneration,
    });
  }

  const statuses = controller({ name: "debugging", reconcile });
  debugging.onChange(() => {
    for (const { metadata } of debugging.values()) statuses.enqueue(metadata.name);
  });
  return statuses;
}
