import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { formatHostPort } from "@ingot/endpoint";
import { applyPower, type Chassis, type PowerAction } from "./chassis.ts";
import { append, type LoggedCommand } from "./firmware.ts";
import type { BmcQuirks } from "./quirks.ts";

export interface SimulatedManagementApi extends AsyncDisposable {
  host: string;
  port: number;
  /** "host:port", as a Server's `spec.managementApi` wants it. */
  endpoint: string;
  /** Assign to these at any time. */
  quirks: Pick<BmcQuirks, "dead" | "ignorePowerCommands">;
  commands: LoggedCommand[];
}

/** Sidero's HTTP management API on a free loopback port, unless `host` or `port` is set. */
export async function startManagementApi(options: {
  chassis: Chassis;
  host?: string;
  port?: number;
}): Promise<SimulatedManagementApi> {
  const { chassis } = options;
  const quirks = { dead: false, ignorePowerCommands: 0 };
  const commands: LoggedCommand[] = [];

  function power(action: PowerAction): void {
    if (quirks.ignorePowerCommands > 0) quirks.ignorePowerCommands--;
    else applyPower(chassis, action);
  }

  const routes = new Map<string, { name: string; run?: () => void }>([
    ["GET /status", { name: "power status" }],
    ["POST /poweron", { name: "power on", run: () => power("on") }],
    ["POST /poweroff", { name: "power off", run: () => power("off") }],
    ["POST /reboot", { name: "power cycle", run: () => power("cycle") }],
    ["POST /pxeboot", { name: "boot pxe", run: () => chassis.setBootDevice("pxe") }],
  ]);

  const server = createServer((request, response) => {
    if (quirks.dead) return;
    const route = routes.get(`${request.method ?? ""} ${request.url ?? ""}`);
    if (!route) {
      response.writeHead(404).end();
      return;
    }
    append(commands, { name: route.name, via: "http", changes: route.run !== undefined });
    route.run?.();
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ PoweredOn: chassis.isOn() }));
  });
  await once(server.listen(options.port ?? 0, options.host ?? "127.0.0.1"), "listening");
  const { address: host, port } = server.address() as AddressInfo;

  return {
    host,
    port,
    endpoint: formatHostPort({ host, port }),
    quirks,
    commands,
    async [Symbol.asyncDispose]() {
      if (!server.listening) return;
      const closed = server[Symbol.asyncDispose]();
      server.closeAllConnections();
      await closed;
    },
  };
}
