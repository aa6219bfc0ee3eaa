import { type Guest, reportTries } from "./guest.ts";
import { ini, networkdFiles, networkManagerFiles } from "./network-files.ts";
import { nodeScript } from "./node-script.ts";

export const ignitionLabel = "config-2";

const metadataFile = "/etc/ingot/metadata";
const nodeScriptFile = "/etc/ingot/start-node";

const nodeUnit = ini(
  ...["[Unit]", "Description=Start the kubelet that Ingot has joined", "ConditionFirstBoot=yes"],
  ...["[Service]", "Type=oneshot", `ExecStart=/bin/sh ${nodeScriptFile}`],
  ...["[Install]", "WantedBy=multi-user.target"],
);

const reportUnit = ini(
  ...["[Unit]", "Description=Tell Ingot that this system has started", "ConditionFirstBoot=yes"],
  ...["Wants=network-online.target", "After=network-online.target"],
  ...["[Service]", `EnvironmentFile=${metadataFile}`],
  `ExecStart=/usr/bin/curl -gfsS -X POST --retry ${reportTries} --retry-delay 3 --retry-all-errors \${INGOT_INSTALLED_URL}`,
  ...["[Install]", "WantedBy=multi-user.target"],
);

const dataUrl = (content: Uint8Array | string): string => `data:;base64,${Buffer.from(content).toString("base64")}`;

const file = (path: string, text: string, mode: number): object => ({
  path,
  mode,
  overwrite: true,
  contents: { source: dataUrl(text) },
});

export function isIgnition(config: Uint8Array | undefined): boolean {
  try {
    const { ignition } = JSON.parse(new TextDecoder().decode(config)) as { ignition?: { version?: unknown } };
    return typeof ignition?.version === "string";
  } catch {
    return false;
  }
}

/** Ignition merges the claim's own config over this one, whatever its version, so that config has the last word. */
export function ignitionConfig(guest: Guest): Buffer {
  const { hostname, providerId, sshAuthorizedKeys, links, userData, installedUrl, reportsIn, isNode } = guest;
  const metadata = ini(
    `INGOT_HOSTNAME=${hostname}`,
    `INGOT_PROVIDER_ID=${providerId}`,
    `INGOT_INSTALLED_URL='${installedUrl}'`,
  );
  const keys = [...new Set(sshAuthorizedKeys)];
  const units = [
    ...(reportsIn ? [{ name: "ingot-report.service", enabled: true, contents: reportUnit }] : []),
    ...(isNode ? [{ name: "ingot-node.service", enabled: true, contents: nodeUnit }] : []),
  ];
  const config = {
    ignition: { version: "3.0.0", ...(userData && { config: { merge: [{ source: dataUrl(userData) }] } }) },
    ...(keys.length > 0 && { passwd: { users: [{ name: "core", sshAuthorizedKeys: keys }] } }),
    storage: {
      files: [
        file("/etc/hostname", `${hostname}\n`, 0o644),
        file(metadataFile, metadata, 0o600),
        ...(isNode ? [file(nodeScriptFile, nodeScript(ignitionLabel), 0o700)] : []),
        ...networkdFiles(links).map(([path, text]) => file(path, text, 0o644)),
        // NetworkManager ignores a profile that others can read.
        ...networkManagerFiles(links).map(([path, text]) => file(path, text, 0o600)),
      ],
    },
    ...(units.length > 0 && { systemd: { units } }),
  };
  return Buffer.from(`${JSON.stringify(config)}\n`);
}
