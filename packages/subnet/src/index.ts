export { agentNetwork, likeliestMac, networkAt, systemNetwork, takesReservation } from "./boot-network.ts";
export { subnetFaults } from "./faults.ts";
export * from "./ipv4.ts";
export { AddressPlan, type Layout, type Reservation } from "./plan.ts";
