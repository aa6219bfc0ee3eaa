import { moveLabel, type Server, servers } from "@ingot/api";
import { ApiError, type Client, keyOf, sameJson, type Secret, secretData, secrets, secretText } from "@ingot/kube";
import { type Change, keepsLogin } from "./change.ts";
import { BadRow } from "./table.ts";

/** A change, with the Secret that its login would replace. */
export interface Write extends Change {
  secret?: Secret;
}

/** Marks the Secrets that an import may change. Any other may hold the only copy of a login. */
const imported = { key: "ingot.dev/imported", value: "true" };

/** Reads the row's Secret, and drops a login that is stored already or is not the import's to store. */
export async function prepare(kube: Client, change: Change): Promise<Write> {
  const { login, server, ...rest } = change;
  if (!login) return change;
  const secret = await kube.get(secrets, login.secret);
  if (!secret && !login.user) throw new BadRow("It has a BMC password, but no user. Fill that in, or pass --bmc-user.");
  if (!secret) return change;

  if (secret.metadata.labels?.[imported.key] !== imported.value) {
    if (server?.spec.bmc) return { ...rest, server, spec: { ...rest.spec, bmc: undefined }, notes: [keepsLogin] };
    throw new BadRow(
      `Secret ${keyOf(login.secret)} exists, and no import made it. Delete it, or choose another namespace with -n.`,
    );
  }
  const stored = [secretText(secret, "user"), secretText(secret, "pass")];
  const isStored = server && sameJson(stored, [login.user ?? stored[0], login.password]);
  return isStored ? { ...rest, server } : { ...change, secret };
}

function serverPartsOf({ spec, labels }: Write): string[] {
  const fields = Object.entries<unknown>(spec).filter(([, value]) => value !== undefined);
  return [...fields.map(([field]) => field), ...(Object.keys(labels).length > 0 ? ["labels"] : [])];
}

/** What the write changes in a Server that exists. */
export const partsOf = (write: Write): string[] => [...serverPartsOf(write), ...(write.login ? ["login"] : [])];

function writeServer(kube: Client, write: Write, dryRun: boolean): Promise<Server> | Server {
  const { name, server, spec, labels } = write;
  if (!server)
    return kube.create(servers, { metadata: { name, labels }, spec: { accepted: false, ...spec } }, { dryRun });
  // Conditional, so that a Server which was accepted meanwhile is left alone too.
  return serverPartsOf(write).length > 0 ? kube.swap(servers, server, { spec, labels }, { dryRun }) : server;
}

async function writeSecret(kube: Client, { login, secret }: Write, server: Server, dryRun: boolean): Promise<void> {
  if (!login) return;
  const { apiVersion, kind, metadata } = server;
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }];
  const data = secretData({ user: login.user ?? secretText(secret, "user") ?? "", pass: login.password });
  if (!secret) {
    const labels = { ...moveLabel, [imported.key]: imported.value };
    await kube.create(secrets, { metadata: { ...login.secret, labels, ownerReferences }, data }, { dryRun });
    return;
  }
  const operations = [
    { op: "test", path: "/metadata/resourceVersion", value: secret.metadata.resourceVersion },
    { op: "add", path: "/metadata/ownerReferences", value: ownerReferences },
    { op: "add", path: "/data", value: { ...secret.data, ...data } },
  ] as const;
  await kube.jsonPatch(secrets, secret, [...operations], { dryRun });
}

/** The Server goes first, since it owns the Secret. A later run supplies a Secret that an interruption left out. */
export async function carryOut(kube: Client, write: Write, { dryRun }: { dryRun: boolean }): Promise<void> {
  const server = await writeServer(kube, write, dryRun);
  await writeSecret(kube, write, server, dryRun).catch((cause: unknown) => {
    const namespace = write.login?.secret.namespace ?? "";
    // The client withholds the API server's own words about a Secret.
    if (cause instanceof ApiError && cause.reason === "NotFound" && !write.secret) {
      throw new Error(`There is no namespace ${namespace} for the BMC Secrets. Create it, or choose another with -n.`, {
        cause,
      });
    }
    if (!(cause instanceof ApiError) || cause.code !== 403) throw cause;
    throw new BadRow(
      `${cause.message}. Check your right to write Secrets there, its quota and its policies, or choose another namespace with -n.`,
    );
  });
}
