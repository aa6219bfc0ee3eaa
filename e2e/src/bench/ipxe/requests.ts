import type { KnownServer } from "../../measure/known-servers.ts";

/** What the bootstrap script makes iPXE ask. */
export function askOf({ uuid, macs: [mac] }: KnownServer): string {
  const serial = uuid.slice(-10).toUpperCase();
  return `/ipxe?uuid=${uuid}&mac=${mac.replaceAll(":", "-")}&domain=&hostname=&serial=${serial}&arch=x86_64&ifname=net0`;
}

/** A script that makes wrk ask for each machine in turn, with iPXE's headers. */
export function scriptFor(machines: KnownServer[], host: string, connection: "keep-alive" | "close"): string {
  const headers = [`Connection: ${connection}`, "User-Agent: iPXE/1.21.1", `Host: ${host}`];
  return `
local asks = [[${machines.map(askOf).join(" ")}]]
local requests, last = {}, 0
for ask in asks:gmatch("%S+") do
  requests[#requests + 1] = "GET " .. ask .. ${JSON.stringify([" HTTP/1.1", ...headers, "", ""].join("\r\n"))}
end
function request()
  last = last % #requests + 1
  return requests[last]
end
`;
}
