import { dirname } from "node:path";
import type { TenantControlPlane } from "@ingot/api";
import { commandLine, confined, confinedListener, konnectivityImage, orElse, versionOf } from "../programs.ts";
import * as own from "./arguments.ts";
import { apiPort } from "./exposure.ts";
import type { Place } from "./storage.ts";

type Component = "apiServer" | "controllerManager" | "scheduler";

const components = {
  apiServer: { name: "kube-apiserver", port: apiPort, live: "/livez", ready: "/readyz" },
  controllerManager: { name: "kube-controller-manager", port: 10_257, live: "/healthz", ready: undefined },
  scheduler: { name: "kube-scheduler", port: 10_259, live: "/healthz", ready: undefined },
};

/** Each container has a volume of its own name, with only the files that it needs. */
const filesOf = (name: string): object => ({ name, mountPath: own.filesDir, readOnly: true });
const socketMount = { name: "konnectivity-socket", mountPath: own.socketDir };

function probesOf({ spec }: TenantControlPlane, component: Component): object {
  const { probes } = spec.controlPlane.deployment;
  const { port, live, ready } = components[component];
  const probe = (kind: "liveness" | "readiness" | "startup", path: string, timing: object): object => ({
    httpGet: { scheme: "HTTPS", port, path },
    ...{ timeoutSeconds: 10, ...timing, ...probes?.[kind], ...probes?.[component]?.[kind] },
  });
  const asksReadiness = probes?.readiness ?? probes?.[component]?.readiness;
  return {
    startupProbe: probe("startup", live, { periodSeconds: 1, failureThreshold: 300 }),
    // A restart does not bring a store back.
    livenessProbe: probe("liveness", ready ? `${live}?exclude=etcd` : live, { periodSeconds: 10, failureThreshold: 6 }),
    readinessProbe:
      (ready ?? asksReadiness) && probe("readiness", ready ?? live, { periodSeconds: 1, failureThreshold: 5 }),
  };
}

export function controlPlaneContainers(
  tenant: TenantControlPlane,
  registry: string,
  place: Place,
  advertised: string,
): object[] {
  const { spec } = tenant;
  const { registrySettings, resources, extraArgs, additionalVolumeMounts, containerSecurityContexts } =
    spec.controlPlane.deployment;
  const container = (component: Component, args: Parameters<typeof commandLine>[0], mounts: object[] = []): object => {
    const { name } = components[component];
    const image = orElse(registrySettings?.[`${component}Image`], name);
    const isApiServer = component === "apiServer";
    return {
      name,
      image: `${registry}/${image}:${versionOf(spec)}${registrySettings?.tagSuffix ?? ""}`,
      command: [name],
      args: commandLine(args, extraArgs?.[component]),
      ports: isApiServer ? [{ name: "https", containerPort: apiPort, protocol: "TCP" }] : undefined,
      resources: resources?.[component],
      securityContext: containerSecurityContexts?.[component] ?? (isApiServer ? confinedListener : confined),
      volumeMounts: [filesOf(name), ...mounts, ...(additionalVolumeMounts?.[component] ?? [])],
      ...probesOf(tenant, component),
    };
  };
  const egress = [socketMount, { name: "konnectivity-egress", mountPath: dirname(own.egressFile), readOnly: true }];
  return [
    container("apiServer", own.apiServerArguments(spec, place, advertised), spec.addons?.konnectivity && egress),
    container("controllerManager", own.controllerManagerArguments(tenant)),
    container("scheduler", own.schedulerArguments()),
  ];
}

/** As an init container that keeps running, it starts before the API server and ends after it. */
export function kineContainer({ spec }: TenantControlPlane, image: string, place: Place, config: string): object {
  const { resources, extraArgs, containerSecurityContexts } = spec.controlPlane.deployment;
  return {
    ...{ name: "kine", image, restartPolicy: "Always", resources: resources?.kine },
    args: commandLine(own.kineArguments(place), extraArgs?.kine),
    envFrom: [{ secretRef: { name: config } }],
    env: [{ name: "KINE_ENDPOINT", value: own.kineEndpoint(place) }],
    securityContext: containerSecurityContexts?.kine ?? confined,
    volumeMounts: place.settings.tls && [filesOf("kine")],
  };
}

export function konnectivityContainer({ spec }: TenantControlPlane, registry: string): object {
  const { resources, extraArgs, securityContext = confined } = spec.addons?.konnectivity?.server ?? {};
  const { agents, health } = own.konnectivityPorts;
  return {
    ...{ name: "konnectivity-server", image: konnectivityImage(spec, registry, "server"), resources, securityContext },
    args: commandLine(own.konnectivityArguments(spec), extraArgs),
    ports: [{ name: "agents", containerPort: agents, protocol: "TCP" }],
    livenessProbe: { httpGet: { port: health, path: "/healthz" }, initialDelaySeconds: 30, timeoutSeconds: 10 },
    volumeMounts: [filesOf("konnectivity-server"), socketMount],
  };
}
