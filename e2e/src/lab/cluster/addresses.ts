export const SERVICE_RANGE = "10.96.0.0/16";
export const DNS_ADDRESS = "10.96.0.10";
export const POD_RANGE = "10.244.0.0/16";

/** The part of the pod range that belongs to one node. */
export const podRangeOf = (node: number): string => `10.244.${node}.0/24`;
