import { randomUUID } from "node:crypto";
import type { KnownServer } from "../../measure/known-servers.ts";

/** What the bootstrap script makes iPXE ask. */
export function askOf({ uuid, macs: [mac] }: KnownServer): string {
  const serial = uuid.slice(-10).toUpperCase();
  return `/ipxe?uuid=${uuid}&mac=${mac.replaceAll(":", "-")}&domain=&hostname=&serial=${serial}&arch=x86_64&ifname=net0`;
}

/** How machines ask. With "first", each request has a new host name, so that no earlier answer can be used for it. */
export type Manner = "keep-alive" | "close" | "first";

/** A script that makes wrk ask for each machine in turn, with iPXE's headers. */
export function scriptFor(machines: KnownServer[], host: string, manner: Manner): string {
  const connection = manner === "close" ? "close" : "keep-alive";
  const rest = [" HTTP/1.1", `Connection: ${connection}`, "User-Agent: iPXE/1.21.1", `Host: ${host}`, "", ""];
  const named = `(next:gsub("hostname=", "hostname=${randomUUID().slice(0, 8)}-" .. sent))`;
  return `
local asks = [[${machines.map(askOf).join(" ")}]]
local requests, sent = {}, 0
for ask in asks:gmatch("%S+") do
  requests[#requests + 1] = "GET " .. ask .. ${JSON.stringify(rest.join("\r\n"))}
end
function request()
  sent = sent + 1
  local next = requests[sent % #requests + 1]
  return ${manner === "first" ? named : "next"}
end
`;
}
