import { admissionPolicies, controllerService, crdsWith, webhookConfigurations, type ClientConfig } from "@ingot/api";
import { stringify } from "yaml";
import { ownValues, umbrellaValues } from "./chart-values.ts";
import { flagValues, reservedFlags } from "./flag-values.ts";
import { globalValues } from "./global-values.ts";
import { imageValues, podValues, serviceValues } from "./pod-values.ts";
import { defaultsOf, type Fields, group, rulesOf } from "./schema.ts";

type File = [path: string, text: string];

const umbrella = "charts/ingot";
const subchart = (name: string): string => `${umbrella}/charts/${name}`;

/** Helm goes by the first of these values that is set. */
const conditionOf = (part: string): string =>
  part === "link-service" ? `${part}.enabled,global.siderolink.enabled` : `${part}.enabled`;

export const crdFolder = `${subchart("controller")}/files/crds`;

/** The templates put the release's namespace in place of this one. */
const controllerAt = (path?: string): ClientConfig => controllerService("ingot-system", path);

/** What must be repeated in each chart, and the CRDs. `helps` is each service's `--help`, by name. */
export function chartFiles(helps: Map<string, string>, version: string, notice: string): File[] {
  // YAML 1.1, which Kubernetes reads, needs quotes around words such as "on" and "off".
  const yaml = (value: unknown, comment = notice): string =>
    `# ${comment}\n${stringify(value, { version: "1.1", lineWidth: 120, aliasDuplicateObjects: false })}`;

  const chartYaml = (dir: string, name: string, description: string, more: object): File => [
    `${dir}/Chart.yaml`,
    yaml({ apiVersion: "v2", name, description, version, appVersion: version, ...more }),
  ];

  function application(dir: string, name: string, description: string, own: Fields, parts: string[] = []): File[] {
    const fields = {
      global: globalValues(dir === umbrella || ["boot-service", "link-service"].includes(name)),
      ...own,
    };
    // Helm adds a key for each dependency, whose own schema checks it.
    const dependencyKeys = Object.fromEntries(["common", ...parts].map((part) => [part, { type: "object" }]));
    const schema = {
      $schema: "http://json-schema.org/draft-07/schema#",
      $comment: notice,
      ...rulesOf(group({ ...fields, ...dependencyKeys }, { required: ["global"] })),
    };
    const dependencies = [
      { name: "common", version },
      ...parts.map((part) => ({ name: part, version, condition: conditionOf(part) })),
    ];
    return [
      chartYaml(dir, name, description, { kubeVersion: ">=1.31.0-0", dependencies }),
      [`${dir}/values.yaml`, yaml(defaultsOf(group(fields)), `${notice} docs/reference/values.md explains each.`)],
      [`${dir}/values.schema.json`, `${JSON.stringify(schema, null, 2)}\n`],
    ];
  }

  return [
    ...application(umbrella, "ingot", "Bare-metal provisioning for Kubernetes", umbrellaValues, [
      ...helps.keys(),
      "nats",
    ]),
    chartYaml(subchart("common"), "common", "The templates that Ingot's charts share", { type: "library" }),
    ...application(subchart("nats"), "nats", "NATS with JetStream, for Ingot's timelines", {
      ...podValues,
      ...ownValues.nats,
    }),
    ...[...helps].flatMap(([name, help]): File[] => [
      ...application(subchart(name), name, `Ingot's ${name}`, {
        image: imageValues(name, ""),
        flags: flagValues(help),
        ...serviceValues,
        ...podValues,
        ...ownValues[name],
      }),
      [`${subchart(name)}/files/reserved-flags.yaml`, yaml(reservedFlags(help))],
    ]),
    [
      `${subchart("controller")}/files/admission.yaml`,
      yaml({ apiVersion: "v1", kind: "List", items: [...webhookConfigurations(controllerAt), ...admissionPolicies] }),
    ],
    ...crdsWith(controllerAt()).map((crd): File => [`${crdFolder}/${crd.metadata.name}.yaml`, yaml(crd)]),
  ];
}
