import { observeOnlyFlag, serverRebootTimeoutFlag } from "@ingot/fleet";
import { bindAddressFlag, flag } from "@ingot/service";
import { parseAcceptRules } from "./accept-rules.ts";

export const flags = {
  bindAddress: bindAddressFlag,
  port: flag.port({ description: "TCP port of the agent API.", default: 8083 }),
  legacyPort: flag.port({ description: "TCP port of Sidero's api.Agent, in cleartext.", default: 8084 }),
  allowLegacyAgent: flag.boolean({
    description: "Serve Sidero's stock agent. It sends no credential, and its wipes are not read back.",
  }),
  autoAcceptServers: flag.boolean({
    description:
      "Accept each new Server, unless it shares its UUID with another. It is wiped only if its disks are blank.",
  }),
  autoAcceptRules: flag.custom({
    description:
      'The same, for new Servers that match one of these named CEL expressions, such as {"big": "memory.gib >= 256"}.',
    placeholder: "JSON",
    parse: parseAcceptRules,
  }),
  maxUnacceptedServers: flag.integer({
    description: "Discover no new machine while this many Servers wait to be accepted.",
    default: 12_000,
    min: 1,
  }),
  maxConnections: flag.integer({
    description: "Connections to --port at once. Each machine that waits in the agent keeps one.",
    default: 50_000,
    min: 1,
  }),
  insecureWipe: flag.boolean({
    description: "Wipe quickly: clear partition tables and signatures. With false, every byte is zeroed and read back.",
    default: true,
  }),
  autoBmcSetup: flag.boolean({
    description: "Have the agent create a BMC user during a wipe, if the Server has no spec.bmc.",
    default: true,
  }),
  kexec: flag.boolean({
    description: "Have agents start the next kernel themselves. With false, they restart the machine.",
    default: true,
  }),
  challengeLifetime: flag.duration({
    description: "How long a machine may take to answer an attestation challenge.",
    default: "2m",
    min: "1s",
  }),
  metadataUpstream: flag.hostPort({
    description: "Where this service reaches metadata-service, for the config of an Image.",
    default: "127.0.0.1:8082",
  }),
  serverRebootTimeout: serverRebootTimeoutFlag,
  observeOnly: observeOnlyFlag,
  bmcSecretNamespace: flag.string({
    description: "Namespace of the Secrets that hold BMC logins.",
    default: "default",
  }),
};
