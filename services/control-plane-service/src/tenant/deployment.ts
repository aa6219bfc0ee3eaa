import { basename } from "node:path";
import type { Draft } from "@ingot/kube";
import { digestOf } from "@ingot/kube";
import type { Deployment } from "../kinds.ts";
import { registryOf, unprivileged } from "../programs.ts";
import { egressConfig, egressFile } from "./arguments.ts";
import { controlPlaneContainers, kineContainer, konnectivityContainer } from "./containers.ts";
import type { Credentials } from "./credentials.ts";
import type { Exposure } from "./exposure.ts";
import type { Pass } from "./pass.ts";
import { recordOf } from "./record.ts";
import type { Kept } from "./secrets.ts";
import type { Place } from "./storage.ts";

/** The programs read most of their files only once, so a change to any of them must replace the pods. */
const secretsAnnotation = "ingot.dev/secrets";
const egressAnnotation = "ingot.dev/egress";

const strategy = { type: "RollingUpdate", rollingUpdate: { maxSurge: "100%", maxUnavailable: 0 } };

interface Source {
  secret: Kept;
  keys: string[];
  folder: string;
}

const all = (secret: Kept, folder = ""): Source => ({ secret, keys: Object.keys(secret.files).toSorted(), folder });
const only = (secret: Kept, ...keys: string[]): Source => ({ secret, keys, folder: "" });

/** By container. */
function sourcesOf(credentials: Credentials, usesKine: boolean): Record<string, Source[]> {
  const { ca, apiServer, serviceAccounts, storeTls, konnectivity } = credentials;
  const store = storeTls ? [all(storeTls, "store/")] : [];
  return {
    "kube-apiserver": [
      ...[
        only(ca, "bundle.crt"),
        all(apiServer),
        all(credentials.kubeletClient),
        only(serviceAccounts, "sa.key", "sa.pub"),
      ],
      ...[only(credentials.frontProxyCa, "front-proxy-ca.crt"), all(credentials.frontProxyClient)],
      ...(usesKine ? [] : store),
    ],
    "kube-controller-manager": [
      only(ca, "bundle.crt", "ca.crt", "ca.key"),
      only(serviceAccounts, "sa.key"),
      all(credentials.controllerManager),
    ],
    "kube-scheduler": [only(ca, "bundle.crt"), all(credentials.scheduler)],
    ...(usesKine && storeTls && { kine: store }),
    ...(konnectivity && { "konnectivity-server": [all(apiServer), all(konnectivity)] }),
  };
}

function volumeOf([name, sources]: [string, Source[]]): object {
  const projections = sources.map(({ secret, keys, folder }) => ({
    secret: { name: secret.name, items: keys.map((key) => ({ key, path: folder + key })) },
  }));
  return { name, projected: { sources: projections } };
}

const konnectivityVolumes = [
  { name: "konnectivity-socket", emptyDir: { medium: "Memory" } },
  {
    name: "konnectivity-egress",
    downwardAPI: {
      items: [{ path: basename(egressFile), fieldRef: { fieldPath: `metadata.annotations['${egressAnnotation}']` } }],
    },
  },
];

export function wantedDeployment(
  pass: Pass,
  exposure: Exposure,
  place: Place,
  credentials: Credentials,
): Draft<Deployment> {
  const { tenant, selector, context } = pass;
  const settings = tenant.spec.controlPlane.deployment;
  const registry = registryOf(tenant.spec, context.flags.imageRegistry);
  const usesKine = place.settings.driver !== "etcd";
  const hasTunnel = credentials.konnectivity !== undefined;
  const sources = sourcesOf(credentials, usesKine);
  const contents = Object.values(sources)
    .flat()
    .flatMap(({ secret, keys }) => keys.map((key) => secret.files[key]));

  const metadata = {
    labels: { ...settings.podAdditionalMetadata?.labels, ...selector },
    annotations: {
      ...settings.podAdditionalMetadata?.annotations,
      [secretsAnnotation]: digestOf([contents, usesKine && credentials.storeConfig.files]),
      ...(hasTunnel && { [egressAnnotation]: egressConfig }),
    },
  };
  const labelSelector = { matchLabels: selector };
  const spread = [{ maxSkew: 1, topologyKey: "kubernetes.io/hostname", whenUnsatisfiable: "ScheduleAnyway" }];
  const { nodeSelector, runtimeClassName, serviceAccountName, tolerations, affinity } = settings;
  const pod = {
    ...{ nodeSelector, runtimeClassName: [runtimeClassName].find(Boolean), serviceAccountName, tolerations, affinity },
    automountServiceAccountToken: serviceAccountName ? undefined : false,
    enableServiceLinks: false,
    securityContext: settings.podSecurityContext ?? unprivileged,
    topologySpreadConstraints: (settings.topologySpreadConstraints ?? spread).map((each) => ({
      labelSelector,
      ...each,
    })),
    initContainers: [
      ...(settings.additionalInitContainers ?? []),
      ...(usesKine ? [kineContainer(tenant, context.flags.kineImage, place, credentials.storeConfig.name)] : []),
    ],
    containers: [
      ...controlPlaneContainers(tenant, registry, place, exposure.advertised),
      ...(hasTunnel ? [konnectivityContainer(tenant, registry)] : []),
      ...(settings.additionalContainers ?? []),
    ],
    volumes: [
      ...Object.entries(sources).map(volumeOf),
      ...(hasTunnel ? konnectivityVolumes : []),
      ...(settings.additionalVolumes ?? []),
    ],
  };
  return {
    metadata: pass.metadata(pass.name, settings.additionalMetadata),
    spec: {
      replicas: recordOf(tenant)?.migration?.step === "Stopping" ? 0 : settings.replicas,
      selector: labelSelector,
      strategy: settings.strategy ?? strategy,
      revisionHistoryLimit: 2,
      template: { metadata, spec: pod },
    },
  };
}
