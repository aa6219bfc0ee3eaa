import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";

interface AlertRule {
  alert: string;
  expr: string;
  labels: Record<string, string>;
  annotations: { summary: string };
}

interface Dashboard {
  templating: { list: object[] };
  panels: { datasource?: { uid: string }; targets?: { expr: string }[] }[];
}

const folder = join(import.meta.dirname, "../../charts/ingot/files");

export const alertsFile = join(folder, "alerts.yaml");
const { groups } = parse(readFileSync(alertsFile, "utf8")) as { groups: { rules: AlertRule[] }[] };
export const alertRules = groups.flatMap(({ rules }) => rules);

export const dashboard = JSON.parse(readFileSync(join(folder, "dashboard.json"), "utf8")) as Dashboard;

/** As Grafana would send them. */
export const dashboardQueries = dashboard.panels.flatMap(({ targets = [] }) =>
  targets.map(({ expr }) => expr.replaceAll("$__rate_interval", "5m")),
);
