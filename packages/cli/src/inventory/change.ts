import type { Hardware, Server } from "@ingot/api";
import { type Ref, sameJson } from "@ingot/kube";
import { macsOf, parseUuid, recordsOf, uuidKey, uuidKeyOf } from "@ingot/lifecycle";
import { addressKey } from "./cells.ts";
import type { Entry } from "./entry.ts";
import { nameFor } from "./match.ts";
import { BadRow } from "./table.ts";

type Spec = Server["spec"];
type Bmc = NonNullable<Spec["bmc"]>;

export interface Settings {
  /** Of new Secrets. */
  namespace: string;
  accept?: boolean;
  bmcUser?: string;
  bmcInterface?: string;
  bmcInsecure?: boolean;
}

/** What one row asks for. It holds a password: never print it. */
export interface Change {
  line: number;
  name: string;
  /** Undefined if it is to be created. */
  server: Server | undefined;
  /** Of an existing Server, only what differs. */
  spec: Partial<Spec>;
  labels: Record<string, string>;
  login?: { secret: Required<Ref>; user: string | undefined; password: string };
  notes: string[];
}

const longestIpmiPassword = 20;

/** The name that the agent would give it too. */
const secretNameOf = (name: string): string => `${name.slice(0, 249)}-bmc`;

function hardwareOf(entry: Entry, name: string, before: Hardware = {}): Hardware | undefined {
  const { uuid = "", serial: serialNumber, manufacturer, model: productName, macs } = entry;
  // A placeholder would keep a machine that has a true UUID from being matched. It only stops a name passing for one.
  const told = {
    uuid: uuidKey(uuid) || parseUuid(name) ? entry.uuid : undefined,
    serialNumber,
    manufacturer,
    productName,
  };
  const system = { ...before.system, ...Object.fromEntries(Object.entries(told).filter(([, value]) => value)) };
  const hardware = {
    ...before,
    ...(Object.keys(system).length > 0 && { system }),
    ...(macs.length > 0 && { network: { interfaceCount: macs.length, interfaces: macs.map((mac) => ({ mac })) } }),
  };
  return Object.keys(hardware).length > 0 ? hardware : undefined;
}

/** The row's BMC. What the row leaves open stays as it was `before`. */
function bmcOf(entry: Entry, secret: Required<Ref>, settings: Settings, before?: Bmc): Bmc | undefined {
  const address = entry.bmc ?? before;
  if (!address) return undefined;
  const isUrl = address.endpoint.includes("://");
  const protocol = entry.bmcInterface ?? (isUrl ? "redfish" : (settings.bmcInterface ?? before?.interface));
  if (protocol !== "redfish" && (isUrl || entry.bmcFingerprint)) {
    throw new BadRow(
      "A URL and a fingerprint are for Redfish. Make that the protocol, or give only the BMC's address.",
    );
  }
  const insecure = settings.bmcInsecure ? { insecureSkipVerify: true } : undefined;
  const tls = entry.bmcFingerprint ? { fingerprint: entry.bmcFingerprint } : (before?.tls ?? insecure);
  return {
    ...before,
    endpoint: address.endpoint,
    port: address.port ?? (before?.endpoint === address.endpoint ? before.port : undefined),
    interface: protocol,
    tls: protocol === "redfish" ? tls : undefined,
    userFrom: { secretKeyRef: { ...secret, key: "user" } },
    passFrom: { secretKeyRef: { ...secret, key: "pass" } },
  };
}

/** The Secret of the Server's login, if it is named as an import names it. */
function secretOf({ metadata, spec: { bmc } }: Server): Required<Ref> | undefined {
  const { namespace = "", name = "" } = bmc?.passFrom?.secretKeyRef ?? {};
  const from = (key: string): object => ({ secretKeyRef: { namespace, name, key } });
  const isPlain = !bmc?.user && !bmc?.pass && sameJson([bmc?.userFrom, bmc?.passFrom], [from("user"), from("pass")]);
  return isPlain && name === secretNameOf(metadata.name) ? { namespace, name } : undefined;
}

export const keepsLogin = "The Server has a BMC login that no import made, and keeps it.";

/** Labels choose a server's classes, and so which disks are kept. A BMC lets Ingot restart a machine into its wipe. */
const isManaged = (server: Server): boolean => server.spec.accepted || recordsOf(server).holder !== undefined;

function leftAlone(what: string): string {
  return `The Server is accepted or holds data, so it keeps its ${what}. Change that with kubectl if you mean to.`;
}

function passwordNotes(password: string, { interface: protocol }: Bmc): string[] {
  const isTooLong = protocol !== "redfish" && Buffer.byteLength(password) > longestIpmiPassword;
  return [
    ...(password === password.trim() ? [] : ["The password begins or ends with a space, which is kept."]),
    ...(/^[ -~]*$/.test(password)
      ? []
      : ['The password is not plain ASCII. If the BMC refuses it, save the sheet as "CSV UTF-8".']),
    ...(isTooLong ? [`IPMI takes no password of over ${longestIpmiPassword} bytes. Check it, or use Redfish.`] : []),
  ];
}

function addBmc(change: Change, entry: Entry, settings: Settings): void {
  const { server, notes } = change;
  const { password, user = settings.bmcUser } = entry;
  const before = server?.spec.bmc;
  if (!password) {
    if (!entry.bmc || before || server?.spec.managementApi) return;
    if (entry.user) throw new BadRow("It has a BMC user, but no password. Fill that in.");
    // The agent fills in only a spec.bmc that is absent.
    notes.push("There is no BMC password, so the BMC is left out. The agent sets one up during the first wipe.");
    return;
  }
  const isFirst = !before && !server?.spec.managementApi;
  const secret =
    server && !isFirst ? secretOf(server) : { namespace: settings.namespace, name: secretNameOf(change.name) };
  if (!secret) return void notes.push(keepsLogin);

  const bmc = bmcOf(entry, secret, settings, before);
  if (!bmc && entry.expectsBmc) throw new BadRow("It has a BMC password, but no BMC address. Fill that in.");
  if (!bmc) return void notes.push("There is no column for the BMC's address, so the password is not stored.");
  if (!user && !before) throw new BadRow("It has a BMC password, but no user. Fill that in, or pass --bmc-user.");

  if (!sameJson(bmc, before)) {
    if (server && isManaged(server)) notes.push(leftAlone("BMC settings"));
    else change.spec.bmc = bmc;
  }
  const kept = change.spec.bmc ?? before;
  if (!kept || addressKey(kept) !== addressKey(bmc)) return;
  change.login = { secret, user, password };
  notes.push(...passwordNotes(password, kept));
}

/** Whether all that is known of its hardware is what somebody wrote down. */
function isUnseen(server: Server): boolean {
  const parts = Object.keys(server.spec.hardware ?? {});
  return !recordsOf(server).discovered && parts.every((part) => part === "system" || part === "network");
}

function addCorrections(change: Change, entry: Entry, server: Server, { accept }: Settings): void {
  const { metadata, spec } = server;
  const labels = Object.entries(entry.labels).filter(([key, value]) => metadata.labels?.[key] !== value);
  const hardware = isUnseen(server) ? hardwareOf(entry, metadata.name, spec.hardware) : spec.hardware;
  const corrections = {
    ...(!sameJson(hardware, spec.hardware) && { hardware }),
    ...(entry.hostname && entry.hostname !== spec.hostname && { hostname: entry.hostname }),
  };
  if (isManaged(server)) {
    const kept = [...Object.keys(corrections), ...(labels.length > 0 ? ["labels"] : [])];
    if (kept.length > 0) change.notes.push(leftAlone(kept.join(" and ")));
  } else {
    Object.assign(change.spec, corrections);
    change.labels = Object.fromEntries(labels);
  }
  if (entry.name && entry.name !== metadata.name)
    change.notes.push("The machine has a Server of another name, which it keeps.");
  if (accept && !spec.accepted)
    change.notes.push("The Server was there before, so --accept leaves it unaccepted: it may hold data.");
}

/** What it takes for the row's machine to have a Server, given the one that it has. */
export function changeFor(entry: Entry, server: Server | undefined, settings: Settings): Change {
  const name = server?.metadata.name ?? nameFor(entry);
  const change: Change = { line: entry.line, name, server, spec: {}, labels: {}, notes: [] };
  if (server?.metadata.deletionTimestamp)
    throw new BadRow(`Its Server, ${name}, is being deleted. Wait until it is gone.`);
  addBmc(change, entry, settings);
  if (server) {
    addCorrections(change, entry, server, settings);
    return change;
  }

  const spec = { accepted: settings.accept ?? false, hostname: entry.hostname, hardware: hardwareOf(entry, name) };
  const draft = { metadata: { name }, spec } as Server;
  if (!uuidKeyOf(draft) && macsOf(draft).length === 0) {
    if (!change.spec.bmc) {
      throw new BadRow(
        "Ingot would not know this machine when it boots. Give its MAC, its UUID, or its BMC's address and login.",
      );
    }
    change.notes.push(
      "Only the BMC can say which machine this is. Boot it once its Server has a UUID, or it gets a second Server.",
    );
  }
  return { ...change, spec: { ...spec, ...change.spec }, labels: entry.labels };
}
