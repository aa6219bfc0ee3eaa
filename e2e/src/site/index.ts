export { AgentClient, bearer, inventoryOf, randomMac, refusalOf } from "./agent-client.ts";
export { writesOf } from "./audit.ts";
export { installClusterApi, kubeconfigOf, WorkloadCluster, type ClusterMachine } from "./cluster-api.ts";
export { isIn, Site, type Claim } from "./site.ts";
export { evidenceOf, isBlank, polledAgain, powerLogOf } from "./witness.ts";
export { httpBalancer, rpcBalancer } from "./balancer.ts";
export { startOutboundProxy } from "./outbound-proxy.ts";
export { joinTokenOf, newWireguardKey, provision, type Provisioned } from "./siderolink.ts";
export { ingot, ingotCommand, ingotSucceeds } from "./command.ts";
