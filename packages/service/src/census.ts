import { Gauge, type Registry } from "prom-client";

export interface Census {
  name: string;
  help: string;
  label: string;
  /** Those that are reported even as zero. */
  always?: readonly string[];
  /** One for each thing that is counted. Undefined ones are not. */
  values: () => (string | undefined)[];
}

/** A gauge that counts things by one label whenever it is read. */
export function census(registry: Registry, { name, help, label, always = [], values }: Census): void {
  const gauge = new Gauge({
    ...{ name, help, labelNames: [label], registers: [] },
    collect() {
      this.reset();
      for (const value of always) this.set({ [label]: value }, 0);
      for (const value of values()) if (value !== undefined) this.inc({ [label]: value });
    },
  });
  registry.registerMetric(gauge);
}
