import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { formatHostPort } from "@ingot/endpoint";
import { createTlsIdentity, type TlsIdentity } from "@ingot/pki";
import { withDefaults } from "../../with-defaults.ts";
import type { Chassis } from "../chassis.ts";
import { append, type LoggedCommand } from "../firmware.ts";
import { powerControl } from "../power-control.ts";
import { Accounts, type RedfishLogin } from "./accounts.ts";
import { inventory } from "./inventory.ts";
import { virtualMedia } from "./media.ts";
import { defaultRedfishQuirks, type RedfishQuirks } from "./quirks.ts";
import { redfishService } from "./service.ts";
import { systems } from "./system.ts";
import { fault, paths, type Answer, type Json, type Tree } from "./tree.ts";

export interface SimulatedRedfishOptions extends Partial<RedfishQuirks> {
  chassis: Chassis;
  /** The address to listen on. The default is 127.0.0.1. */
  host?: string;
  /** A free one unless set. */
  port?: number;
  user?: string;
  password?: string;
  /** A JSON file that keeps the certificate and its key from one run to the next. */
  identityFile?: string;
}

export interface SimulatedRedfish extends AsyncDisposable {
  host: string;
  port: number;
  /** An https URL that names no System. */
  endpoint: string;
  user: string;
  password: string;
  /** Its self-signed certificate, as PEM. */
  ca: string;
  fingerprint: string;
  /** Assign to these at any time. */
  quirks: RedfishQuirks;
  commands: LoggedCommand[];
  logins: RedfishLogin[];
  /** Every request that arrived, such as "GET /redfish/v1/". */
  requests: string[];
  openSessions(): number;
  /** Forgets every session and connection, as a BMC that restarts does. */
  reset(): void;
  /** Leaves an image in the CD drive, as another tool would. */
  holdImage(url: string): void;
}

async function identityOf(host: string, file: string | undefined): Promise<TlsIdentity> {
  if (file && existsSync(file)) return JSON.parse(readFileSync(file, "utf8")) as TlsIdentity;
  const identity = await createTlsIdentity({ commonName: "Simulated BMC", hosts: [host] });
  if (file) writeFileSync(file, JSON.stringify(identity), { mode: 0o600 });
  return identity;
}

/** A BMC that speaks Redfish over TLS. */
export async function startRedfishBmc(options: SimulatedRedfishOptions): Promise<SimulatedRedfish> {
  const { chassis, host = "127.0.0.1", user = "admin", password = "simulated-password" } = options;
  const quirks = withDefaults(defaultRedfishQuirks(), options);
  const wiring = { chassis, quirks };
  const power = powerControl(chassis, quirks);
  const [media, systemsWith] = [virtualMedia(wiring), systems(wiring, power)];
  const accounts = new Accounts({ user, password }, quirks);
  const commands: LoggedCommand[] = [];
  const requests: string[] = [];

  function resources(): Tree {
    const { system, manager, tree } = inventory(wiring);
    return {
      ...tree,
      ...media.tree(),
      ...systemsWith({ ...system, ...media.linkFrom("system") }),
      [paths.manager]: { body: { ...manager, ...media.linkFrom("manager") } },
    };
  }
  const service = redfishService({ quirks, accounts, commands, resources });

  let answering = 0;
  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = "", url = "", headers } = request;
    append(requests, `${method} ${url}`);
    if (answering > 0 && quirks.hangsOnOverlap) quirks.dead = true;
    if (quirks.dead) return;
    answering++;
    const answer = await text(request)
      .then((sent) =>
        service({ method, headers, url: new URL(url, "https://bmc"), body: JSON.parse(sent || "{}") as Json }),
      )
      .catch((): Answer => fault(400, "MalformedJSON"));
    if (quirks.replyDelayMs > 0) await sleep(quirks.replyDelayMs);
    answering--;
    response.writeHead(answer.status, { "Content-Type": "application/json", ...answer.headers });
    response.end(answer.body && JSON.stringify(answer.body));
  }

  const identity = await identityOf(host, options.identityFile);
  const server = createServer(identity, (request, response) => void serve(request, response));
  await once(server.listen(options.port ?? 0, host), "listening");
  const { port } = server.address() as AddressInfo;

  return {
    host,
    port,
    endpoint: `https://${formatHostPort({ host, port })}`,
    user,
    password,
    ca: identity.cert,
    fingerprint: new X509Certificate(identity.cert).fingerprint256,
    quirks,
    commands,
    logins: accounts.logins,
    requests,
    openSessions: () => accounts.live().size,
    reset() {
      accounts.live().clear();
      server.closeAllConnections();
    },
    holdImage: (url) => media.hold(url),
    async [Symbol.asyncDispose]() {
      power[Symbol.dispose]();
      if (!server.listening) return;
      const closed = server[Symbol.asyncDispose]();
      server.closeAllConnections();
      await closed;
    },
  };
}
