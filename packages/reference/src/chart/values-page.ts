import { ownValues, umbrellaValues } from "./chart-values.ts";
import { flagValues, reservedFlags } from "./flag-values.ts";
import { globalValues } from "./global-values.ts";
import { imageValues, podValues, serviceValues } from "./pod-values.ts";
import type { Fields } from "./schema.ts";

function rowsOf(fields: Fields, prefix: string): string[] {
  return Object.entries(fields).flatMap(([key, field]) => {
    if (field.description === undefined) return rowsOf(field.properties ?? {}, `${prefix}${key}.`);
    const value = field.default === undefined ? "" : `\`${JSON.stringify(field.default)}\``;
    const choices = field.enum ? ` One of ${field.enum.map((each) => `\`${each}\``).join(", ")}.` : "";
    return [`| \`${prefix}${key}\` | ${value} | ${field.description}${choices} |`];
  });
}

const table = (fields: Fields, prefix = ""): string =>
  ["| Value | Default | Meaning |", "| --- | --- | --- |", ...rowsOf(fields, prefix)].join("\n");

/** `helps` is each service's `--help`, by name. */
export function valuesPage(helps: Map<string, string>): string {
  const reserved = Object.entries(reservedFlags([...helps.values()].join("\n")));
  return [
    "# Values of the chart",
    "[Installing](../install.md) says which to set. A subchart that is installed alone takes its values without its name in front, and the same `global`.",
    "## Global",
    table({ global: globalValues(true) }),
    "## Monitoring",
    table(umbrellaValues),
    "## Each service",
    `SERVICE is one of ${[...helps.keys()].map((name) => `\`${name}\``).join(", ")}.`,
    table({ image: imageValues("SERVICE", ""), flags: flagValues(""), ...serviceValues }, "SERVICE."),
    "These flags are refused in `flags`:",
    ["| Flag | Comes from |", "| --- | --- |", ...reserved.map(([flag, from]) => `| \`${flag}\` | ${from} |`)].join(
      "\n",
    ),
    "## Each service, and nats",
    table(podValues, "SERVICE."),
    ...Object.entries(ownValues).flatMap(([name, fields]) => [`## ${name}`, table(fields, `${name}.`)]),
  ].join("\n\n");
}
