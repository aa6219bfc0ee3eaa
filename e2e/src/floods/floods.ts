import type { Flood } from "./flood.ts";
import { requests } from "./http/requests.ts";
import { machines } from "./machines.ts";
import { dhcp, pxe, subnet } from "./udp/dhcp.ts";
import { ipmi } from "./udp/ipmi.ts";
import { tftp, transfers } from "./udp/tftp.ts";
import { wireguard } from "./udp/wireguard.ts";

export const floods: Record<string, Flood> = {
  dhcp,
  subnet,
  pxe,
  tftp,
  transfers,
  wireguard,
  ipmi,
  requests,
  machines,
};
