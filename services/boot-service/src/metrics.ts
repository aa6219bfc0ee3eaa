import type { Registry } from "@ingot/service";
import { Counter, Gauge } from "prom-client";
import { offerOutcomes } from "./offers.ts";

export interface Metrics {
  dhcpReplies: Counter<"port" | "platform" | "loader">;
  dhcpServed: Counter<"subnet" | "message">;
  dhcpUnserved: Counter<"subnet" | "reason">;
  dhcpNaks: Counter;
  offers: Counter<"outcome">;
  tftpTransfers: Counter<"outcome">;
  tftpRetransmissions: Counter;
  tftpActive: Gauge;
  httpResponses: Counter<"route" | "code">;
  grpcCalls: Counter<"upstream">;
  decisions: Counter<"target">;
  downloads: Counter<"result">;
  /** Everything that got no answer, or was refused. */
  drops: Counter<"protocol" | "reason">;
}

export function createMetrics(registry: Registry): Metrics {
  const registers = [registry];
  const counter = <L extends string>(name: string, help: string, ...labelNames: L[]): Counter<L> =>
    new Counter({ name: `ingot_boot_${name}_total`, help, labelNames, registers });
  const offers = counter("offers", "Boots that were offered, by whether the machine came for them.", "outcome");
  // An alert sees the first increase only of a series that was there before.
  for (const outcome of offerOutcomes) offers.inc({ outcome }, 0);
  return {
    offers,
    dhcpReplies: counter("dhcp_replies", "DHCP replies that named a boot file.", "port", "platform", "loader"),
    dhcpServed: counter("dhcp_served", "Messages that a Subnet's DHCP server acted on.", "subnet", "message"),
    dhcpUnserved: counter("dhcp_unserved", "Times that a Subnet had no address to give.", "subnet", "reason"),
    dhcpNaks: counter("dhcp_naks", "Times that a client was told to give up its address."),
    tftpTransfers: counter("tftp_transfers", "TFTP transfers, by how they ended.", "outcome"),
    tftpRetransmissions: counter("tftp_retransmissions", "Time-outs after which TFTP packets were sent again."),
    tftpActive: new Gauge({ name: "ingot_boot_tftp_active_transfers", help: "TFTP transfers under way.", registers }),
    httpResponses: counter("http_responses", "HTTP responses.", "route", "code"),
    grpcCalls: counter("grpc_calls", "gRPC calls that were forwarded and answered.", "upstream"),
    decisions: counter("decisions", "Answers to boot loaders, by what the machine was told to boot.", "target"),
    downloads: counter("asset_fetches", "Attempts to obtain an Environment's file.", "result"),
    drops: counter("drops", "Requests ignored or refused, and timeline steps left out.", "protocol", "reason"),
  };
}
