import { type Subnet, subnets } from "@ingot/api";
import { type Client, type Fault, rule, validation } from "@ingot/kube";
import { subnetFaults } from "@ingot/subnet";

/** The others are read uncached: two that overlap often come in one file, a moment apart. */
export function subnetValidation(kube: Client): (review: unknown) => Promise<object | undefined> {
  return async (review) => {
    const others = await kube.list(subnets);
    const faultsOf = (subnet: Subnet): Fault[] =>
      subnetFaults(subnet, others).map((fault) => ({ field: "spec", message: fault.replaceAll("spec.", "") }));
    return validation([rule(subnets, faultsOf)])(review);
  };
}
