import { type Migration, type StorageRecord } from "@ingot/api";
import { storeFault } from "@ingot/clusters";
import { copyTenant, revisionsBehind, verifyCopy } from "@ingot/datastore";
import { Obstacle, reasonOf } from "../obstacle.ts";
import type { Pass } from "./pass.ts";
import { stopPods } from "./pods.ts";
import { recordOf, storageAnnotation } from "./record.ts";
import { type Place, placeIn, removeLeftovers, requireData } from "./storage.ts";

/** A service that keeps dying in a copy must not keep the tenant frozen. */
const maxAttempts = 3;
const revisionsAtOnce = 10_000;

type Moving = StorageRecord & { migration: Migration };

const withLeftover = ({ leftovers = [] }: StorageRecord, name: string): string[] => [...new Set([...leftovers, name])];

const places = (pass: Pass, { from, to }: Migration): Promise<[Place, Place]> =>
  Promise.all([placeIn(pass, from), placeIn(pass, to)]);

/**
 * Clients hold resource versions of the source. A watch from one that the target has yet to reach would wait in
 * silence, whereas one that it has passed is told to list again.
 */
async function outrun(source: Place, target: Place, goOn: () => void): Promise<void> {
  for (let left = await revisionsBehind(source.store, target.store); left > 0; left -= revisionsAtOnce) {
    goOn();
    await target.store.revision?.advance(Math.min(left, revisionsAtOnce));
  }
}

/** Gives what throws once the tenant has been frozen for too long, or this replica no longer leads. */
function watchdog(pass: Pass, since = Date.now()): () => void {
  return () => {
    pass.requireLead();
    if (Date.now() < since + pass.context.flags.migrationTimeout) return;
    throw new Obstacle("TimedOut", "It took longer than --migration-timeout of control-plane-service. Raise that.");
  };
}

/** Always from the start: a copy that was cut short cannot be told from a whole one. */
async function freezeAndCopy(pass: Pass, record: Moving): Promise<void> {
  const attempts = (record.migration.attempts ?? 0) + 1;
  if (attempts > maxAttempts) {
    throw new Obstacle("Interrupted", `It was cut short ${maxAttempts} times. See why control-plane-service restarts.`);
  }
  const goOn = watchdog(pass);
  const enter = async (step: Migration["step"]): Promise<void> => {
    await pass.save({ ...record, migration: { ...record.migration, attempts, step, since: new Date().toISOString() } });
    goOn();
  };
  await enter("Freezing");
  const [source, target] = await places(pass, record.migration);
  await requireData(source);
  await target.store.provision(target.tenancy);
  goOn();
  await source.store.freeze(source.tenancy);
  await enter("Copying");
  // Before the copy, so that no object's new version can equal one that it has had.
  await outrun(source, target, goOn);
  goOn();
  await copyTenant(source.tenancy, source.store, target.store, goOn);
  await enter("Verifying");
  const rows = await verifyCopy(source.tenancy, source.store, target.store, goOn);
  await enter("Stopping");
  pass.context.recorder.normal(pass.tenant, "Copied", `Copied and compared ${rows} rows in DataStore ${target.name}.`);
}

/** No old pod may outlive the switch: it would serve stale reads, and go on handing out the source's revisions. */
async function switchOver(pass: Pass, record: Moving): Promise<void> {
  const { migration } = record;
  if (!(await stopPods(pass))) {
    watchdog(pass, Date.parse(migration.since ?? ""))();
    pass.recheckIn(250);
    return;
  }
  const [source, target] = await places(pass, migration);
  await requireData(target);
  await outrun(source, target, watchdog(pass));
  // The point of no return. From here on the target may have writes that the source lacks.
  await pass.save({ ...record, dataStoreName: migration.to, migration: { ...migration, step: "Starting" } });
}

async function rollBack(pass: Pass, record: Moving): Promise<void> {
  const { migration } = record;
  const source = await placeIn(pass, migration.from);
  await requireData(source);
  pass.requireLead();
  await source.store.provision(source.tenancy);
  await pass.save({
    ...record,
    migration: { ...migration, step: "RolledBack" },
    leftovers: withLeftover(record, migration.to),
  });
  pass.context.meters.migrations.inc({ result: "rolled_back" });
  pass.context.recorder.warning(pass.tenant, "MigrationRolledBack", migration.failure ?? "");
}

function movingAt(pass: Pass, ...steps: Migration["step"][]): Moving | undefined {
  const record = recordOf(pass.tenant);
  return record?.migration && steps.includes(record.migration.step)
    ? { ...record, migration: record.migration }
    : undefined;
}

/** The migration may have ended after the backup was taken, and going on would then overwrite newer data. */
function undecided({ from, to }: Migration): Obstacle {
  const choice = (own: string, other: string): string => JSON.stringify({ dataStoreName: own, leftovers: [other] });
  return new Obstacle(
    "MigrationUndecided",
    `It was restored from the midst of a migration. If that never ended, set its annotation ${storageAnnotation} ` +
      `to ${choice(from, to)}. If it did, set it to ${choice(to, from)}.`,
  );
}

/** The steps during which the tenant may be frozen. They come first in a pass, so that nothing else holds them up. */
export async function resumeMigration(pass: Pass): Promise<void> {
  const copying = ["Freezing", "Copying", "Verifying"] as const;
  const restored = !pass.tenant.status?.storage && movingAt(pass, "Preparing", ...copying, "Stopping", "RollingBack");
  if (restored) throw undecided(restored.migration);
  try {
    for (const [steps, take] of [
      [copying, freezeAndCopy],
      [["Stopping"], switchOver],
    ] as const) {
      const record = movingAt(pass, ...steps);
      if (record && pass.tenant.spec.dataStore !== record.migration.to) {
        throw new Obstacle("Withdrawn", "spec.dataStore was changed meanwhile.");
      }
      if (record) await take(pass, record);
    }
  } catch (error) {
    pass.signal.throwIfAborted();
    const { reason, message: failure } = reasonOf(error);
    // A write of the record that went unanswered may have gone through. The next pass reads how far it is.
    const record = reason === "RequestFailed" ? undefined : movingAt(pass, ...copying, "Stopping");
    if (!record) throw error;
    const generation = reason === "Withdrawn" ? undefined : pass.tenant.metadata.generation;
    await pass.save({ ...record, migration: { ...record.migration, step: "RollingBack", failure, generation } });
  }
  const failed = movingAt(pass, "RollingBack");
  if (failed) await rollBack(pass, failed);
}

function occupied(from: string, to: string): Obstacle {
  const cause = `DataStore ${to} already has this tenant's schema or user, or is the same server as ${from}.`;
  return new Obstacle("CannotMigrate", `${cause} Set spec.dataStore back to ${from}, or name another store.`);
}

/** The tenant is not yet frozen, so this may take as long as it must, and is simply tried again if it fails. */
async function prepare(pass: Pass, record: Moving): Promise<void> {
  const { migration } = record;
  const [source, target] = await places(pass, migration);
  await requireData(source);
  await target.store.provision(target.tenancy).catch((error: unknown) => {
    throw reasonOf(error).reason === "SchemaTaken" ? occupied(migration.from, migration.to) : error;
  });
  const behind = await revisionsBehind(source.store, target.store);
  await target.store.revision?.advance(Math.min(behind, revisionsAtOnce));
  pass.recheckIn(0);
  if (behind <= revisionsAtOnce) return pass.save({ ...record, migration: { ...migration, step: "Freezing" } });
  const message = `DataStore ${migration.to} is being taken past the revision of ${migration.from}, with ${behind} to go. Writes go on.`;
  pass.note({ reason: "Migrating", message });
}

/** The steps before and after. They come last in a pass, so that a tenant that cannot be run is never frozen. */
export async function tendMigration(pass: Pass, isRolledOut: boolean): Promise<void> {
  const { context } = pass;
  const { dataStore: wanted = "" } = pass.tenant.spec;
  const [starting, preparing, failed] = [
    movingAt(pass, "Starting"),
    movingAt(pass, "Preparing"),
    movingAt(pass, "RolledBack"),
  ];
  if (starting && (isRolledOut || wanted !== starting.dataStoreName)) {
    await pass.save({
      dataStoreName: starting.dataStoreName,
      leftovers: withLeftover(starting, starting.migration.from),
    });
    context.meters.migrations.inc({ result: "moved" });
    context.recorder.normal(pass.tenant, "Migrated", `Its data is in DataStore ${starting.dataStoreName}.`);
  } else if (preparing && wanted !== preparing.migration.to) {
    await pass.save({
      dataStoreName: preparing.dataStoreName,
      leftovers: withLeftover(preparing, preparing.migration.to),
    });
  } else if (failed && failed.migration.generation !== pass.tenant.metadata.generation) {
    await pass.save({ ...failed, migration: undefined });
  }

  const record = recordOf(pass.tenant);
  if (record && !record.migration && wanted !== record.dataStoreName) {
    const from = record.dataStoreName;
    const fault = storeFault(wanted, context.stores.objects.get(wanted), context.stores.objects.get(from));
    if (fault) {
      pass.note({ reason: "CannotMigrate", message: fault });
      return;
    }
    // Such as what a deleted namesake has kept there.
    const target = await placeIn(pass, wanted);
    if (!record.leftovers?.includes(wanted) && (await target.store.holds(target.tenancy))) throw occupied(from, wanted);
    const leftovers = record.leftovers?.filter((name) => name !== wanted) ?? [];
    const migration = { from, to: wanted, step: "Preparing" } as const;
    await pass.save({ dataStoreName: from, migration, leftovers: leftovers.length > 0 ? leftovers : undefined });
  }
  const toPrepare = movingAt(pass, "Preparing");
  if (toPrepare) await prepare(pass, toPrepare);
  else if (isRolledOut && (!record?.migration || record.migration.step === "RolledBack")) await removeLeftovers(pass);
}
