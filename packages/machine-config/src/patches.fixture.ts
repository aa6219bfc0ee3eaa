import * as fc from "fast-check";
import { stringify } from "yaml";

// Few names and values, so that patches often meet what the config or an earlier patch holds.
const { constant, constantFrom: oneOf } = fc;
const some = (fields: Record<string, fc.Arbitrary<unknown>>): fc.Arbitrary<object> =>
  fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const all = (fields: Record<string, fc.Arbitrary<unknown>>): fc.Arbitrary<object> =>
  fc.record(fields, { noNullPrototype: true });
const both = (a: fc.Arbitrary<object>, b: fc.Arbitrary<object>): fc.Arbitrary<object> =>
  fc.tuple(a, b).map(([left, right]) => ({ ...left, ...right }));
const few = <T>(item: fc.Arbitrary<T>, minLength = 0): fc.Arbitrary<T[]> => fc.array(item, { minLength, maxLength: 3 });
const mapOf = (value: fc.Arbitrary<unknown>): fc.Arbitrary<object> => some({ one: value, two: value, three: value });
const under = (path: string, value: fc.Arbitrary<unknown>): fc.Arbitrary<object> =>
  path.split(".").reduceRight((inner, key) => all({ [key]: inner }), value) as fc.Arbitrary<object>;
const document = (kind: string, name: string[], fields: fc.Arbitrary<object>): fc.Arbitrary<object> =>
  both(
    all({ apiVersion: constant("v1alpha1"), kind: constant(kind), ...(name[0] && { name: oneOf(...name) }) }),
    fields,
  );

const word = oneOf("red", "green", "on", "0644", "", null);
const toggle = oneOf(true, false, null);
const host = oneOf("a.example.com", "b.example.com");
const subnet = oneOf("10.1.0.0/16", "10.2.0.0/16", "fd00::/64");
const binary = oneOf("YQ==", "Yg==", "Yw==");
const gone = constant({ $patch: "delete" });
const pair = both(all({ crt: binary }), some({ key: binary }));

const vlan = both(all({ vlanId: oneOf(10, 20) }), some({ mtu: oneOf(0, 1400), addresses: few(subnet) }));
const nic = both(
  fc.oneof(
    all({ interface: oneOf("eth0", "eth1", "eth2") }),
    all({
      deviceSelector: oneOf(
        { driver: "igb" },
        { driver: "igb", physical: true },
        { driver: "igb", busPath: "00:*" },
        { busPath: "00:*", driver: "igb", pciID: "" },
      ),
    }),
  ),
  some({ mtu: oneOf(0, 1500, 9000), dhcp: toggle, addresses: few(subnet), vlans: few(vlan) }),
);
const firewall = document(
  "NetworkRuleConfig",
  ["api", "ssh"],
  some({
    portSelector: some({ ports: few(oneOf(22, 443, "8000-9000")), protocol: constant("tcp") }),
    ingress: few(all({ subnet })),
  }),
);
const extension = document(
  "ExtensionServiceConfig",
  ["nut", "vpn"],
  some({
    configFiles: few(all({ mountPath: oneOf("/etc/a", "/etc/b"), content: oneOf("x\ny\n", "z", "") })),
    environment: few(oneOf("A=1", "B=2")),
  }),
);
const logs = document("KmsgLogConfig", ["near", "far"], all({ url: oneOf("tcp://127.0.0.1:1", "udp://127.0.0.1:2") }));
const otherDocument = fc.oneof(firewall, extension, logs);
const hostname = document("HostnameConfig", [], some({ hostname: word }));

/** Added to what `talosctl gen config` writes, so that there is something to merge with and to delete. */
export const groundwork = {
  machine: {
    certSANs: ["a.example.com"],
    sysctls: { one: "1", two: "red" },
    nodeLabels: { one: "red" },
    time: { bootTimeout: "2m0s" },
    registries: { mirrors: { one: { endpoints: ["http://127.0.0.1:5000"] } } },
    kubelet: {
      extraArgs: { one: "red" },
      extraConfig: { maxPods: 110, name: "red", tls: ["a"], gates: { one: true } },
      extraMounts: [{ destination: "/var/a", source: "/var/a" }],
    },
    network: {
      kubespan: { mtu: 1400 },
      interfaces: [
        { interface: "eth0", mtu: 1500, dhcp: true, vlans: [{ vlanId: 10, mtu: 1300 }] },
        { interface: "eth1", deviceSelector: { driver: "igb" } },
        { deviceSelector: { driver: "igb", physical: true }, addresses: ["10.9.0.0/16"] },
        { deviceSelector: { busPath: "00:*", driver: "igb" }, mtu: 1280 },
      ],
    },
  },
};

export const groundworkDocuments = [
  {
    kind: "NetworkRuleConfig",
    name: "api",
    portSelector: { ports: [6443], protocol: "udp" },
    ingress: [{ subnet: "10.0.0.0/8" }],
  },
  { kind: "ExtensionServiceConfig", name: "nut", configFiles: [{ mountPath: "/etc/a", content: "old" }] },
  { kind: "KmsgLogConfig", name: "near", url: "tcp://127.0.0.1:3" },
  { kind: "EthernetConfig", name: "eth0", rings: { rx: 256 }, features: { one: true } },
].map((each) => ({ apiVersion: "v1alpha1", ...each }));

const single = (patch: fc.Arbitrary<object>): fc.Arbitrary<object[]> => patch.map((each) => [each]);

/** The documents of one strategic patch, by the rule that it tries. */
const merges = {
  documents: fc.array(fc.oneof(otherDocument, hostname, under("machine.install.disk", word)), {
    minLength: 1,
    maxLength: 4,
  }),
  maps: single(
    fc.oneof(
      under(
        "machine",
        some({ sysctls: mapOf(oneOf("2", 0, 5, "", null)), nodeLabels: mapOf(word), install: constant(null) }),
      ),
      under(
        "machine.registries.mirrors",
        mapOf(some({ endpoints: few(constant("http://127.0.0.1:5001")), skipFallback: toggle })),
      ),
      under("machine.kubelet.extraArgs", mapOf(oneOf("blue", 0, true))),
      under("cluster.apiServer", some({ extraArgs: mapOf(oneOf("blue", 1)), env: mapOf(word) })),
    ),
  ),
  "free-form values and type clashes": single(
    fc.oneof(
      under(
        "machine.kubelet.extraConfig",
        some({
          maxPods: oneOf(0, 250, 250, 250, 1.5, "many"),
          name: oneOf("", "blue", "blue", "blue", false),
          tls: oneOf(["b"], [], ["a", "c"], "b"),
          gates: mapOf(oneOf(true, false)),
          fresh: oneOf(0, "", null, { deep: [1] }),
        }),
      ),
      oneOf(
        { machine: { certSANs: "a" } },
        { machine: { install: ["a"] } },
        { machine: { install: { disk: { a: 1 } } } },
      ),
    ),
  ),
  scalars: single(
    fc.oneof(
      under("machine.install", some({ disk: word, wipe: toggle, grubUseUKICmdline: toggle })),
      under("machine.features.kubePrism", some({ port: oneOf(0, 7000, null), enabled: toggle })),
      under(
        "machine",
        all({ time: all({ bootTimeout: oneOf("0s", "5m") }), network: under("kubespan.mtu", oneOf(0, 1300)) }),
      ),
      document(
        "EthernetConfig",
        ["eth0"],
        some({ rings: some({ rx: oneOf(0, 512) }), features: mapOf(oneOf(true, false)) }),
      ),
      all({ debug: toggle, cluster: some({ clusterName: oneOf("", 0, "next") }) }),
    ),
  ),
  lists: single(
    under(
      "machine",
      some({
        certSANs: few(host),
        install: all({ extraKernelArgs: few(oneOf("quiet", "a=b")) }),
        kubelet: all({ extraMounts: few(all({ destination: oneOf("/var/a", "/var/b") })) }),
      }),
    ),
  ),
  "replaced whole": single(
    fc.oneof(
      under("cluster.network", some({ podSubnets: few(subnet), serviceSubnets: few(subnet) })),
      under("cluster.apiServer.auditPolicy", some({ rules: few(all({ level: oneOf("None", "Request") })) })),
      under("machine.ca", pair),
      under(
        "cluster",
        some({ ca: pair, aggregatorCA: pair, etcd: all({ ca: pair }), serviceAccount: all({ key: binary }) }),
      ),
      firewall,
    ),
  ),
  "merged by key": single(
    fc.oneof(
      { weight: 3, arbitrary: under("machine.network.interfaces", few(nic, 1)) },
      under(
        "cluster.apiServer.admissionControl",
        few(
          all({
            name: oneOf("PodSecurity", "EventRateLimit"),
            configuration: some({
              defaults: all({ enforce: oneOf("restricted", "") }),
              exemptions: all({ namespaces: few(host) }),
            }),
          }),
          1,
        ),
      ),
      extension,
    ),
  ),
  "deleting keys": single(
    fc.oneof(
      under(
        "machine",
        some({
          sysctls: oneOf(
            { one: { $patch: "delete" } },
            { one: { $patch: "delete" }, three: "3" },
            { three: { $patch: "delete" } },
          ),
          install: fc.oneof(gone, all({ disk: gone, wipe: toggle }), all({ diskSelector: gone })),
          type: constant("worker"),
        }),
      ),
      oneOf(
        "machine.udev",
        "machine.udev.rules",
        "machine.registries.config",
        "machine.registries.mirrors.one",
        "machine.registries.mirrors.two",
        "machine.kubelet.extraConfig.maxPods",
        "machine.kubelet.extraConfig.absent",
        "machine.kubelet.extraArgs.one",
        "cluster.network.podSubnets",
        "cluster.apiServer.admissionControl",
      ).chain((path) => under(path, gone)),
    ),
  ),
  "deleting items": single(
    fc.oneof(
      under(
        "machine.network.interfaces",
        few(fc.oneof(nic, both(all({ interface: oneOf("eth0", "eth1", "eth9") }), gone)), 1),
      ),
      under("cluster.apiServer.admissionControl", few(both(gone, all({ name: constant("PodSecurity") })), 1)),
      under("machine.kubelet.extraMounts", few(both(all({ destination: constant("/var/a"), source: word }), gone), 1)),
      under(
        "machine.network.interfaces",
        oneOf(
          [{ $patch: "delete" }],
          [{ interface: "eth0", mtu: { $patch: "delete" } }],
          [{ interface: "eth0", vlans: [{ vlanId: 10, $patch: "delete" }] }],
        ),
      ),
    ),
  ),
  "deleting documents": fc.oneof(
    single(both(document("HostnameConfig", [], constant({})), gone)),
    fc.tuple(both(document("NetworkRuleConfig", ["api"], constant({})), gone), firewall),
    single(
      document(
        "ExtensionServiceConfig",
        ["nut"],
        all({ configFiles: constant([{ mountPath: "/etc/a", $patch: "delete" }]) }),
      ),
    ),
    fc.tuple(under("machine.certSANs", few(host, 1)), under("machine.certSANs", gone)),
    oneOf([{ $patch: "delete" }], [{ kind: "HostnameConfig", $patch: "delete" }], [{ install: { disk: "/dev/sdb" } }]),
  ),
};

const sans = oneOf("0", "1", "-1", "5").map((index) => `/machine/certSANs/${index}`);
const textField = oneOf(
  "/machine/install/disk",
  "/machine/network/hostname",
  "/machine/sysctls/two",
  "/machine/sysctls/a~1b",
);
const operation = fc.oneof(
  all({
    op: oneOf("add", "replace"),
    path: fc.oneof(textField, textField, sans, constant("/machine/udev/rules")),
    value: oneOf("red", "on", "0644"),
  }),
  all({ op: constant("add"), path: constant("/machine/certSANs/-"), value: host }),
  all({ op: oneOf("add", "replace"), path: constant("/machine/network/interfaces"), value: few(nic) }),
  all({ op: constant("remove"), path: fc.oneof(textField, sans, constant("/machine/kubelet")) }),
  all({ op: constant("copy"), from: oneOf("/machine/token", "/cluster/id"), path: fc.oneof(textField, sans) }),
  all({ op: constant("move"), from: constant("/machine/token"), path: textField }),
  all({ op: constant("test"), path: textField, value: oneOf("/dev/sda", "red", null) }),
);

export interface Trial {
  rule: string;
  role: "controlplane" | "worker";
  /** talosctl takes operations only for a config of one document. */
  documents: "one" | "many";
  patches: string[];
}

const yamlOf = (value: unknown): string => stringify(value, { version: "1.1", aliasDuplicateObjects: false });
const spelled = (documents: readonly unknown[], asJson: boolean): string =>
  documents.map((each) => (asJson ? `${JSON.stringify(each)}\n` : yamlOf(each))).join("---\n");

/** `count` trials of each rule, the same for the same seed. */
export async function trials(seed: number, count: number): Promise<Trial[]> {
  const role = oneOf<Trial["role"]>("controlplane", "worker");
  const text = (documents: fc.Arbitrary<readonly unknown[]>): fc.Arbitrary<string> =>
    fc.tuple(documents, fc.boolean()).map(([each, asJson]) => spelled(each, asJson));
  const operations = text(fc.array(operation, { minLength: 1, maxLength: 2 }).map((list) => [list]));

  const rules: [string, Trial["documents"], fc.Arbitrary<string[]>][] = [
    ...Object.entries(merges).map(([rule, documents]): (typeof rules)[number] => [
      rule,
      "many",
      // Deleting a document twice would delete one that is absent, where talosctl writes a broken config.
      fc.array(text(documents), { minLength: 1, maxLength: rule.startsWith("deleting") ? 1 : 2 }),
    ]),
    ["operations", "one", fc.tuple(operations)],
    ["operations, then a merge", "one", fc.tuple(operations, text(merges.lists))],
  ];
  const made: Trial[] = [];
  for (const [index, [rule, documents, patches]] of rules.entries()) {
    const drawn = await fc.sample(fc.record({ role, patches }), { seed: seed + index, numRuns: count });
    made.push(...drawn.map((trial) => ({ ...trial, rule, documents })));
  }
  return made;
}
