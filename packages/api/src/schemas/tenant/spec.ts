import { z } from "zod";
import { configPatch, flag, objectName, rules } from "../common.ts";
import { tenantAddons } from "./addons.ts";
import { tenantDeployment } from "./deployment.ts";
import { networkProfile, tenantIngress, tenantService } from "./network.ts";
import { defaulted, passedOn, refused } from "./parts.ts";

/** In CEL, whose own semver is newer than the oldest Kubernetes that Ingot runs on. */
const minor = (version: string): string => `int(${version}.split('.')[1])`;
const patch = (version: string): string => `int(${version}.split('.')[2])`;

const version = z
  .string()
  .max(12)
  .meta(
    rules(
      [
        "self.matches('^v?1[.][3-9][0-9][.](0|[1-9][0-9]{0,2})$')",
        "must be a version of Kubernetes from 1.30 on, such as v1.34.3",
      ],
      [`${minor("self")} >= ${minor("oldSelf")}`, "cannot go down. Make another TenantControlPlane"],
      [`${minor("self")} <= ${minor("oldSelf")} + 1`, "cannot skip a minor version. Upgrade by one at a time"],
    ),
  );

const [asked, running] = ["self.spec.kubernetes.version", "oldSelf.status.version"];
const unlessRunning = `${asked} == oldSelf.spec.kubernetes.version || !has(oldSelf.status) || !has(${running})`;

/** About the whole object. A patch version that has never run, such as a mistyped one, can be taken back. */
export const tenantRules: [rule: string, message: string][] = [
  [
    `${unlessRunning} || ${minor(asked)} <= ${minor(running)} + 1`,
    "spec.kubernetes.version cannot skip a minor version. Wait until status.version shows the last upgrade",
  ],
  [
    `${unlessRunning} || ${minor(asked)} != ${minor(running)} || ${patch(asked)} >= ${patch(running)}`,
    "spec.kubernetes.version cannot go below status.version",
  ],
];

const kubelet = z.object({
  cgroupfs: z.enum(["systemd", "cgroupfs"]).optional().describe("The cgroup driver. Unset is systemd."),
  preferredAddressTypes: z
    .array(z.enum(["Hostname", "InternalIP", "ExternalIP", "InternalDNS", "ExternalDNS"]))
    .min(1)
    .meta({ "x-kubernetes-list-type": "set" })
    .default(["InternalIP", "ExternalIP", "Hostname"])
    .describe("The addresses by which the API server reaches a kubelet, best first."),
  configurationJSONPatches: z
    .array(configPatch)
    .max(100)
    .optional()
    .describe("RFC 6902 patches to the KubeletConfiguration that joining nodes get."),
});

const controlPlane = z.object({
  deployment: defaulted(tenantDeployment).describe("The pods."),
  service: defaulted(tenantService).describe("The Service that leads to them."),
  ingress: tenantIngress.optional().describe("An Ingress, whose controller must pass TLS through."),
  gateway: refused("Use ingress, or make a TLSRoute to the Service and set networkProfile.address."),
});

const storedName = z
  .string()
  .max(63)
  .regex(/^[a-z0-9][-a-z0-9_]*$/)
  .meta(rules(["self == oldSelf", "cannot change"], ["self != 'root'", "cannot be root, which is the store's own"]))
  .optional();

const isBalanced = "self.controlPlane.service.serviceType == 'LoadBalancer'";
const isNarrow = (range: string): string =>
  `cidr(${range}).prefixLength() >= (cidr(${range}).ip().family() == 6 ? 108 : 12)`;
const staysSet = (field: string): [string, string] => [
  `!has(oldSelf.${field}) || has(self.${field})`,
  `${field} cannot be unset. Give its present value`,
];

export const tenantSpec = z
  .object({
    dataStore: objectName.optional().describe("Its DataStore. Unset is the default one. Another migrates the data."),
    dataStoreSchema: storedName.describe("Its database, or its prefix in etcd. Unset is its name and a random suffix."),
    dataStoreUsername: storedName.describe("Its user in the store. Unset is the same as dataStoreSchema."),
    dataStoreOverrides: z
      .array(passedOn("Refused.").unwrap())
      .optional()
      .meta({
        description: "Refused. A tenant has one DataStore.",
        ...rules(["size(self) == 0", "is not supported. A tenant has one DataStore: remove it"]),
      }),
    writePermissions: z
      .object({ blockCreation: flag("Refused."), blockUpdate: flag("Refused."), blockDeletion: flag("Refused.") })
      .meta(
        rules([
          ["blockCreation", "blockUpdate", "blockDeletion"].map((each) => `!self.?${each}.orValue(false)`).join(" && "),
          "is not supported. Use a ValidatingAdmissionPolicy in the tenant",
        ]),
      )
      .optional()
      .describe("Refused if any is true. Use a ValidatingAdmissionPolicy in the tenant."),
    controlPlane: defaulted(controlPlane).describe("What runs in the cluster that Ingot is in."),
    kubernetes: z
      .object({
        version: version.describe("Such as v1.34.3. A higher one upgrades the control plane, and no node."),
        kubelet: defaulted(kubelet).describe("For its nodes."),
        admissionControllers: z
          .array(z.string().regex(/^[A-Za-z]+$/))
          .max(64)
          .optional()
          .describe("Admission plugins to turn on, besides Kubernetes' defaults and NodeRestriction."),
      })
      .describe("The tenant's Kubernetes."),
    networkProfile: defaulted(networkProfile).describe("Its endpoint and ranges."),
    addons: tenantAddons.optional().describe("What is kept in the tenant. Removing one uninstalls it."),
    controlPlaneEndpoint: z
      .object({
        host: z.string().max(512).describe("Its host name or address."),
        port: z.int32().meta({ description: "Its TCP port.", format: "int32" }),
      })
      .optional()
      .describe("Ingot sets it for Cluster API, once a Cluster owns the tenant. Nothing else reads it."),
  })
  .meta(
    rules(
      ...["dataStore", "dataStoreSchema", "dataStoreUsername"].map(staysSet),
      [
        `${isBalanced} || !(has(self.networkProfile.loadBalancerClass) || size(self.networkProfile.?loadBalancerSourceRanges.orValue([])) > 0 || has(self.controlPlane.service.allocateLoadBalancerNodePorts))`,
        "loadBalancerClass, loadBalancerSourceRanges and allocateLoadBalancerNodePorts need the serviceType LoadBalancer",
      ],
      [
        `${isBalanced} || !has(self.networkProfile.address) || isIP(self.networkProfile.address) || has(self.networkProfile.advertiseAddress)`,
        "pods reach their API server by an IP address, so a name in networkProfile.address needs an advertiseAddress",
      ],
      [
        `${isBalanced} || !has(self.controlPlane.ingress) || !has(self.addons) || !has(self.addons.konnectivity) || has(self.networkProfile.address) || has(self.networkProfile.advertiseAddress)`,
        "Konnectivity's agents cannot use the Ingress. Set networkProfile.address to one that leads to the Service",
      ],
      [
        "!has(self.addons) || !has(self.addons.coreDNS) || !has(self.networkProfile.dnsServiceIPs) || size(self.networkProfile.dnsServiceIPs) < 2 || (size(self.networkProfile.dnsServiceIPs) == 2 && self.networkProfile.dnsServiceIPs[0].contains(':') != self.networkProfile.dnsServiceIPs[1].contains(':'))",
        "CoreDNS has one address of each family, so give no more in networkProfile.dnsServiceIPs",
      ],
      [
        `${minor("self.kubernetes.version")} >= 33 || (has(self.networkProfile.serviceCidrs) ? self.networkProfile.serviceCidrs.all(each, ${isNarrow("each")}) : ${isNarrow("self.networkProfile.serviceCidr")})`,
        "before Kubernetes 1.33, the range of Services can be at most a /12, or for IPv6 a /108",
      ],
      [
        "self.controlPlane.service.serviceType != 'NodePort' || has(self.networkProfile.address)",
        "the serviceType NodePort needs networkProfile.address: one that leads to this cluster's nodes",
      ],
    ),
  );
