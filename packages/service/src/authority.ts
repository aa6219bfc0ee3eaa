import type { IncomingHttpHeaders } from "node:http";

/**
 * Call it before a Connect handler, which throws if the request names no host that fits in a URL. Node's own HTTP/2
 * client sends such a name: it leaves the brackets off an IPv6 address. No route of ours depends on the host.
 */
export function ignoreAuthority({ headers }: { headers: IncomingHttpHeaders }): void {
  headers[":authority" in headers ? ":authority" : "host"] = "ingot";
}
