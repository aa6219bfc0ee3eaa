/**
 * Talos merges its typed config, so a field's Go type decides what a patch does to it. Ingot has no copy of those
 * types, or it would refuse whatever a newer Talos adds. It knows only the fields that do not merge in the usual way.
 */
export type Rule =
  /** The patch's value takes the place of the config's. */
  | { kind: "replaced" }
  /** A list whose items are matched by the first of `keys` that they have. */
  | { kind: "keyed"; keys: readonly string[]; onMatch: "merge" | "replace" }
  /** A mapping whose keys the user chooses. `text` values are strings however they are spelled. */
  | { kind: "map"; values: "text" | "replaced" | "fields" }
  /** Any YAML, at any depth. */
  | { kind: "free" }
  /** A number that can be set to 0. */
  | { kind: "nullable" }
  | { kind: "duration" }
  /** A mapping that exists even when it is not written. */
  | { kind: "implied" };

/** A document's kind, "" for the machine config, then the keys. A list adds nothing. */
export type Place = readonly string[];

const keyed = (...keys: string[]): Rule => ({ kind: "keyed", keys, onMatch: "merge" });

const table: [Rule, string[]][] = [
  [
    { kind: "replaced" },
    [
      ".cluster.network.podSubnets",
      ".cluster.network.serviceSubnets",
      ".cluster.apiServer.auditPolicy",
      "NetworkRuleConfig.ingress",
      "NetworkRuleConfig.portSelector.ports",
      // A certificate and its key are read as one binary value.
      ".machine.ca",
      ".cluster.ca",
      ".cluster.aggregatorCA",
      ".cluster.serviceAccount",
      ".cluster.etcd.ca",
      ".machine.registries.config.*.tls.clientIdentity",
    ],
  ],
  [keyed("interface", "deviceSelector"), [".machine.network.interfaces"]],
  [keyed("vlanId"), [".machine.network.interfaces.vlans"]],
  [keyed("name"), [".cluster.apiServer.admissionControl"]],
  [keyed("mountPath"), ["ExtensionServiceConfig.configFiles"]],
  [{ kind: "keyed", keys: ["image"], onMatch: "replace" }, ["ImageVerificationConfig.rules"]],
  [{ kind: "map", values: "replaced" }, [".machine.kubelet.extraArgs", ".cluster.*.extraArgs"]],
  [
    { kind: "map", values: "text" },
    [
      ".machine.env",
      ".machine.sysctls",
      ".machine.sysfs",
      ".machine.nodeLabels",
      ".machine.nodeAnnotations",
      ".machine.nodeTaints",
      ".cluster.*.env",
      ".cluster.extraManifestHeaders",
    ],
  ],
  [
    { kind: "map", values: "fields" },
    [".machine.registries.mirrors", ".machine.registries.config", "EthernetConfig.features"],
  ],
  [
    { kind: "free" },
    [
      ".machine.kubelet.extraConfig",
      ".machine.kubelet.credentialProviderConfig",
      ".machine.baseRuntimeSpecOverrides",
      ".cluster.apiServer.admissionControl.configuration",
      ".cluster.scheduler.config",
      ".cluster.*.resources.requests",
      ".cluster.*.resources.limits",
    ],
  ],
  [
    { kind: "nullable" },
    [
      ".machine.network.kubespan.mtu",
      "EthernetConfig.rings.*",
      "EthernetConfig.channels.*",
      "ZswapConfig.maxPoolPercent",
      ...[
        "miimon",
        "updelay",
        "downdelay",
        "arpInterval",
        "adActorSysPrio",
        "adUserPortKey",
        "resendIGMP",
        "minLinks",
        "lpInterval",
        "packetsPerSlave",
        "numPeerNotif",
        "tlbLogicalLb",
        "allSlavesActive",
        "peerNotifDelay",
        "missedMax",
      ].map((field) => `BondConfig.${field}`),
    ],
  ],
  [
    { kind: "duration" },
    [
      ".machine.time.bootTimeout",
      ".cluster.adminKubeconfig.certLifetime",
      "TimeSyncConfig.bootTimeout",
      "WatchdogTimerConfig.timeout",
    ],
  ],
  [
    { kind: "implied" },
    [
      ".machine.registries",
      ".cluster.discovery.registries",
      ".cluster.discovery.registries.*",
      "*.provisioning",
      "*.encryption",
      "*.filesystem",
    ],
  ],
];

const rules = table.flatMap(([rule, patterns]) => patterns.map((pattern) => ({ rule, pattern: pattern.split(".") })));

/** Undefined for a field that merges in the usual way. */
export function ruleAt(place: Place): Rule | undefined {
  const startsWith = (pattern: string[]): boolean => pattern.every((key, depth) => key === "*" || key === place[depth]);
  return rules.find(
    ({ rule, pattern }) =>
      (rule.kind === "free" ? pattern.length <= place.length : pattern.length === place.length) && startsWith(pattern),
  )?.rule;
}
