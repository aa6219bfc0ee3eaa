import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "@jest/globals";
import { findProgram, tempDir } from "@ingot/local-cluster";
import { alertRules, alertsFile, dashboard, dashboardQueries } from "../src/monitoring-files.ts";

/** Runs promtool on a file with this content. JSON is YAML too. */
async function promtool(command: string, content: object) {
  await using dir = tempDir();
  const file = join(dir.path, "input.yaml");
  await writeFile(file, JSON.stringify(content));
  const { stdout } = await promisify(execFile)(await findProgram("promtool"), [...command.split(" "), file]).catch(
    (error) => Promise.reject(new Error(`${error.stdout}${error.stderr}`)),
  );
  return stdout;
}

const components = ["controller", "agent-api", "boot-service", "metadata-service", "power-service"];
const steady = (value: number) => `${value}+0x60`;
const rising = "0+1x60";

/** An hour of a healthy installation with a standby, by series. */
const healthy: Record<string, string> = {
  ...Object.fromEntries(components.map((name) => [`ingot_build_info{component="${name}"}`, steady(1)])),
  'ingot_leader{instance="a",lease="ingot-controller"}': steady(1),
  'ingot_leader{instance="b",lease="ingot-controller"}': steady(0),
  'ingot_queue_depth{instance="b",controller="servers"}': steady(900),
  'ingot_servers{instance="a",phase="Quarantined"}': steady(0),
  'ingot_servers_not_ready{instance="a",phase="Discovered",reason="NotAccepted"}': steady(5),
  'ingot_servers_not_ready{instance="a",phase="Wiping",reason="Wiping"}': steady(5),
  'ingot_servers_not_ready{instance="a",phase="Available",reason="Paused"}': steady(1),
  'ingot_servers_not_ready{instance="a",phase="Available",reason="PoweredOnByRequest"}': steady(1),
  'ingot_servers_not_ready{instance="a",phase="Released",reason="WipeDelayed"}': steady(1),
  'ingot_servers_longest_in_phase_seconds{phase="Wiping"}': "3600+60x60",
  'ingot_servers_longest_in_phase_seconds{phase="Provisioned"}': steady(9e6),
  'ingot_claims{phase="Pending"}': "0+0x50 3+0x9",
  'ingot_boot_offers_total{outcome="fetched"}': rising,
  'ingot_boot_offers_total{outcome="unconfirmed"}': rising,
  'ingot_boot_asset_fetches_total{result="Ready"}': rising,
  'ingot_bmc_errors_total{driver="ipmi",reason="Busy"}': "1+0x50 4+0x9",
  'ingot_reconciles_total{controller="servers",result="conflict"}': rising,
  'ingot_power_replicas{instance="p"}': steady(2),
  'ingot_boot_endpoint_local{instance="a"}': steady(1),
  'ingot_boot_endpoint_local{instance="b"}': steady(0),
  'ingot_key_rotation_late_seconds{instance="a"}': steady(0),
  'ingot_link_tunnel_up{instance="a"}': steady(1),
  'ingot_link_tunnel_up{instance="b"}': steady(0),
  'ingot_link_calls_total{method="Provision",code="Ok"}': rising,
  'ingot_tenants{state="Ready"}': steady(9),
  'ingot_tenants{state="Migrating"}': "0+0x50 1+0x9",
  'ingot_data_stores{ready="true"}': steady(2),
  'ingot_addon_compliances{reason="Ready"}': steady(3),
  'ingot_cluster_addons{reason="Ready"}': steady(20),
  'ingot_cluster_addons{reason="Paused"}': steady(1),
  'ingot_cache_stale{instance="a",cache="servers cache"}': steady(0),
  'ingot_timeline_connected{instance="off"}': steady(0),
  'ingot_timeline_events_total{instance="off",result="dropped"}': steady(0),
};

/** What is laid over that, and the labels of the one alert that must then fire. */
const faults: Record<string, [series: Record<string, string>, labels?: string]> = {
  IngotServerQuarantined: [{ 'ingot_servers{instance="a",phase="Quarantined"}': steady(2) }],
  IngotServerHeld: [{ 'ingot_servers_not_ready{phase="Held",reason="DataFound"}': steady(1) }, 'reason="DataFound"'],
  IngotReleaseWaiting: [
    { 'ingot_servers_not_ready{phase="Released",reason="HourlyLimit"}': steady(9) },
    'reason="HourlyLimit"',
  ],
  IngotServerStuck: [
    { 'ingot_servers_not_ready{phase="Wiping",reason="AgentOverdue"}': steady(1) },
    'phase="Wiping",reason="AgentOverdue"',
  ],
  IngotWipeSlow: [{ 'ingot_servers_longest_in_phase_seconds{phase="Wiping"}': "86400+60x60" }],
  IngotProvisioningSlow: [{ 'ingot_servers_longest_in_phase_seconds{phase="Provisioning"}': "1200+60x60" }],
  IngotClaimsPending: [{ 'ingot_claims{phase="Pending"}': steady(1) }],
  IngotOffersNeverFetched: [
    { 'ingot_boot_offers_total{outcome="program-not-fetched"}': "0+0x50 1+0x9" },
    'outcome="program-not-fetched"',
  ],
  IngotSubnetHasNoAddress: [
    { 'ingot_boot_dhcp_unserved_total{reason="pool-full",subnet="rack"}': "0+0x50 1+0x9" },
    'reason="pool-full",subnet="rack"',
  ],
  IngotDiscoveryRefused: [{ 'ingot_discoveries_refused_total{reason="count"}': "0+0x50 1+0x9" }, 'reason="count"'],
  IngotAssetFetchFailing: [{ 'ingot_boot_asset_fetches_total{result="DownloadFailed"}': rising }],
  IngotBmcErrors: [{ 'ingot_bmc_errors_total{driver="ipmi",reason="Busy"}': rising }, 'driver="ipmi",reason="Busy"'],
  IngotBmcSlow: [
    {
      'ingot_bmc_call_duration_seconds_bucket{driver="ipmi",le="2.5"}': rising,
      'ingot_bmc_call_duration_seconds_bucket{driver="ipmi",le="5"}': "0+2x60",
      'ingot_bmc_call_duration_seconds_bucket{driver="ipmi",le="+Inf"}': "0+2x60",
    },
    'driver="ipmi"',
  ],
  IngotServiceDown: [{ 'ingot_build_info{component="agent-api"}': "1+0x30" }, 'component="agent-api"'],
  IngotEndpointUnserved: [{ 'ingot_boot_endpoint_local{instance="a"}': steady(0) }],
  IngotKeyRotationLate: [{ 'ingot_key_rotation_late_seconds{instance="a"}': "1200+60x60" }],
  IngotNoLeader: [{ 'ingot_leader{instance="a",lease="ingot-controller"}': steady(0) }, 'lease="ingot-controller"'],
  IngotPowerReplicaIdle: [{ 'ingot_power_replicas{instance="p"}': steady(0) }, 'instance="p"'],
  IngotTunnelDown: [{ 'ingot_link_tunnel_up{instance="a"}': "1+0x30", 'ingot_link_tunnel_up{instance="b"}': "0+0x30" }],
  IngotTunnelRefused: [
    { 'ingot_link_calls_total{method="Provision",code="PermissionDenied"}': rising },
    'code="PermissionDenied"',
  ],
  IngotTenantDown: [{ 'ingot_tenants{state="NotReady"}': steady(1) }],
  IngotDataStoreDown: [{ 'ingot_data_stores{ready="false"}': steady(1) }],
  IngotMigrationSlow: [{ 'ingot_tenants{state="Migrating"}': steady(1) }],
  IngotPolicyBroken: [{ 'ingot_addon_compliances{reason="SourceMissing"}': steady(1) }, 'reason="SourceMissing"'],
  IngotAddonNotReady: [{ 'ingot_cluster_addons{reason="PolicyViolated"}': steady(1) }, 'reason="PolicyViolated"'],
  IngotCacheStale: [{ 'ingot_cache_stale{instance="a",cache="servers cache"}': steady(1) }, 'instance="a"'],
  IngotQueueBacklog: [{ 'ingot_queue_depth{instance="a",controller="servers"}': steady(60) }, 'controller="servers"'],
  IngotReconcileErrors: [
    { 'ingot_reconciles_total{controller="claims",result="error"}': rising },
    'controller="claims"',
  ],
  IngotTimelineDown: [
    {
      'ingot_timeline_connected{instance="a"}': steady(0),
      'ingot_timeline_events_total{instance="a",result="published"}': steady(7),
    },
  ],
};

function scenario(name: string, series: Record<string, string>, firing: string[]) {
  const expr = 'count without (alertstate, severity) (ALERTS{alertstate="firing"})';
  return {
    name,
    interval: "1m",
    input_series: Object.entries({ ...healthy, ...series }).map(([series, values]) => ({ series, values })),
    promql_expr_test: [{ expr, eval_time: "60m", exp_samples: firing.map((labels) => ({ labels, value: 1 })) }],
  };
}

const passes = async (tests: object[]) =>
  expect(await promtool("test rules", { rule_files: [alertsFile], tests })).toContain("SUCCESS");

test("each alert fires for its own fault only, and none on a healthy installation", async () => {
  expect(Object.keys(faults)).toEqual(alertRules.map(({ alert }) => alert));
  await passes([
    scenario("healthy", {}, []),
    ...Object.entries(faults).map(([alert, [series, labels = ""]]) =>
      scenario(alert, series, [`{alertname="${alert}",${labels}}`]),
    ),
  ]);
});

test("a standby's view of the fleet is not added to the leader's", async () => {
  const both = (series: string) => ["a", "b"].map((name) => [`${series},instance="${name}"}`, steady(2)]);
  const series = Object.fromEntries(both('ingot_servers{phase="Held"').concat(both('ingot_claims{phase="Pending"')));
  const { labels, annotations } = alertRules.find(({ alert }) => alert === "IngotClaimsPending");
  const expected = { summary: annotations.summary.replace("{{ $value }}", "2") };
  const panel = dashboardQueries.find((query) => query.includes("(ingot_servers)"));
  await passes([
    {
      interval: "1m",
      input_series: Object.entries(series).map(([series, values]) => ({ series, values })),
      alert_rule_test: [
        {
          eval_time: "60m",
          alertname: "IngotClaimsPending",
          exp_alerts: [{ exp_labels: labels, exp_annotations: expected }],
        },
      ],
      promql_expr_test: [{ expr: panel, eval_time: "60m", exp_samples: [{ labels: '{phase="Held"}', value: 2 }] }],
    },
  ]);
});

test("promtool takes every rule and every query of the dashboard", async () => {
  const recorded = dashboardQueries.map((expr, index) => ({ record: `panel:${index}`, expr }));
  const rules = [...alertRules, ...recorded];
  expect(await promtool("check rules", { groups: [{ name: "all", rules }] })).toContain(`${rules.length} rules found`);
});

test("every panel takes its data source from the variable", () => {
  expect(dashboard.templating.list).toMatchObject([{ name: "datasource", type: "datasource" }]);
  const sources = dashboard.panels.flatMap(({ targets, datasource }) => (targets ? datasource?.uid : []));
  expect(new Set(sources)).toEqual(new Set(["${datasource}"]));
});
