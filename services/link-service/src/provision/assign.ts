import { Code, ConnectError } from "@connectrpc/connect";
import type { Subnet } from "../subnet.ts";

const draws = 1000;

/** Keeps the machine's address, unless that is from another installation's subnet or another binding has it too. */
export function chooseAddress(present: string | undefined, subnet: Subnet, isTaken: (host: string) => boolean): string {
  for (let host = present ?? subnet.random(), draw = 0; draw < draws; host = subnet.random(), draw++) {
    if (subnet.isForNodes(host) && !isTaken(host)) return host;
  }
  throw new ConnectError(`${String(subnet)} has no free address. Widen --node-subnet.`, Code.ResourceExhausted);
}
