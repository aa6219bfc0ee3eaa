import { configDrive, type Guest, ignitionConfig, isIgnition, noCloudFiles, noCloudNames } from "@ingot/guest-config";
import type { Gathered } from "./config-data.ts";
import { Refusal } from "./refusal.ts";

/** One way to hand a config over. It throws a Refusal for a config that does not suit it. */
export interface Form {
  path: string;
  needs: "token" | "any";
  render(gathered: Gathered, guest: () => Guest): Uint8Array;
}

function asIs({ config }: Gathered): Uint8Array {
  if (config) return config;
  throw new Refusal("SecretMissing", "The claim has no config. Set its spec.configSecretRef.");
}

function asIgnition({ config }: Gathered, guest: () => Guest): Uint8Array {
  if (!config || isIgnition(config)) return ignitionConfig(guest());
  throw new Refusal("NotIgnition", "The config is not JSON with ignition.version. Translate it with butane first.");
}

/** For agent-api, which passes it on over TLS. */
function asDrive(_: Gathered, guest: () => Guest): Uint8Array {
  const { label, files } = configDrive(guest());
  const encoded = Object.entries(files).map(([path, bytes]) => [path, Buffer.from(bytes).toString("base64")] as const);
  return Buffer.from(JSON.stringify({ label, files: Object.fromEntries(encoded) }));
}

export const forms: Form[] = [
  { path: "/configdata", needs: "any", render: asIs },
  { path: "/ignition", needs: "token", render: asIgnition },
  { path: "/drive", needs: "token", render: asDrive },
  // cloud-init appends a file's name to its URL, so the token cannot be in a query.
  ...noCloudNames.map((name): Form => ({
    path: `/nocloud/:token/${name}`,
    needs: "token",
    render: (_, guest) => noCloudFiles(guest())[name],
  })),
];
