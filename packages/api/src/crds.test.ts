import { expect, test } from "@jest/globals";
import { crds, crdsWith } from "./crds.ts";

const served = crdsWith({ url: "https://127.0.0.1:9/convert" });
const contracts = Object.fromEntries(
  ["v1alpha3", "v1alpha4", "v1beta1", "v1beta2"].map((name) => [`cluster.x-k8s.io/${name}`, "v1alpha3"]),
);
const metal = ["v1alpha1", "v1alpha2"];
const infrastructure = ["v1alpha2", "v1alpha3"];

// A star marks a column that only -o wide prints.
test.each([
  ["Server", metal, "Cluster", "Hostname,BMC IP*,Accepted,Cordoned,Allocated,Clean,Power"],
  ["ServerClass", metal, "Cluster", "Available,In Use"],
  ["Environment", metal, "Cluster", "Kernel,Initrd,Ready"],
  ["MetalCluster", infrastructure, "Namespaced", "Cluster,Ready,Endpoint*"],
  ["MetalMachine", infrastructure, "Namespaced", "Ready,Cluster*,Machine*,Server*"],
  ["MetalMachineTemplate", infrastructure, "Namespaced", ""],
  ["ServerBinding", ["v1alpha3"], "Cluster", "Ready,Server*,ServerClass*,MetalMachine*,Cluster*"],
])("%s has Sidero's versions, labels and columns", (kind, names, scope, columns) => {
  const { metadata, spec } = served.find((crd) => crd.spec.names.kind === kind);
  const subresources = kind === "MetalMachineTemplate" ? undefined : { status: {} };
  expect(spec.versions.map((each) => [each.name, each.served, each.storage, each.subresources])).toEqual(
    names.map((name) => [name, true, name === names.at(-1), subresources]),
  );
  expect(spec.scope).toBe(scope);
  expect(spec.conversion?.webhook.conversionReviewVersions).toEqual(names.length > 1 ? ["v1", "v1beta1"] : undefined);
  expect(spec.names.categories.includes("cluster-api")).toBe(names === infrastructure);
  expect(metadata.labels).toEqual({
    "cluster.x-k8s.io/provider": "sidero",
    "clusterctl.cluster.x-k8s.io": "",
    "clusterctl.cluster.x-k8s.io/move": names === metal ? "" : undefined,
    ...contracts,
  });

  for (const { storage, additionalPrinterColumns = [] } of spec.versions) {
    const printed = additionalPrinterColumns.map(({ name, priority }) => name + (priority ? "*" : ""));
    const sideros = columns && (storage || names === metal) ? [...columns.split(","), "Age"] : [];
    expect(printed.filter((name) => sideros.length === 0 || sideros.includes(name))).toEqual(sideros);
  }
});

test("without a webhook, no older version is served", () => {
  expect(crds.flatMap(({ spec }) => spec.versions).filter((each) => each.served !== each.storage)).toEqual([]);
});
