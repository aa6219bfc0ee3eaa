import { type DataStore, dataStores, dataStoreSecretLabel } from "@ingot/api";
import { openStore, type Store, type StoreSettings } from "@ingot/datastore";
import { type Cache, type Client, digestOf, Locks, type Secret, secrets } from "@ingot/kube";
import type { Part } from "@ingot/service";
import { Obstacle, type Reason, reasonOf } from "../obstacle.ts";
import { secretsOf, settingsOf } from "./settings.ts";

export interface OpenStore {
  name: string;
  store: Store;
  settings: StoreSettings;
  /** Changes with the settings. */
  digest: string;
  /** What the last check found. */
  fault: Promise<Reason | undefined>;
}

export const checkStore = (store: Store): Promise<Reason | undefined> => store.check().then(() => undefined, reasonOf);

/** A connection to each DataStore, which follows its spec and its Secrets. */
export class Stores {
  readonly objects: Cache<DataStore, "secret">;
  /** Those that a DataStore names. */
  readonly secrets: Cache<Secret>;
  readonly #kube: Client;
  readonly #open = new Map<string, OpenStore>();
  readonly #locks = new Locks();

  constructor(kube: Client) {
    this.#kube = kube;
    this.objects = kube.cache(dataStores, { indexes: { secret: secretsOf } });
    this.secrets = kube.cache(secrets, { labelSelector: dataStoreSecretLabel });
  }

  get parts(): Part[] {
    const stop = async (): Promise<void> => {
      await Promise.all([...this.#open.keys()].map((name) => this.close(name)));
    };
    return [this.objects, this.secrets, { name: "the connections to DataStores", start: () => undefined, stop }];
  }

  async secret(key: string): Promise<Secret | undefined> {
    return this.secrets.get(key) ?? this.#kube.get(secrets, key);
  }

  /** It does not wait for the store. Throws an Obstacle if the DataStore or a Secret is missing. */
  open(name: string): Promise<OpenStore> {
    return this.#locks.run(name, async () => {
      const object = this.objects.get(name);
      if (!object) throw new Obstacle("DataStoreNotFound", `There is no DataStore ${name}. Create it.`);
      const found = await Promise.all(secretsOf(object).map(async (key) => [key, await this.secret(key)] as const));
      const settings = settingsOf(object, new Map(found));
      const digest = digestOf(settings);
      const present = this.#open.get(name);
      if (present?.digest === digest) return present;
      await this.close(name);
      const store = await openStore(settings);
      const opened = { name, store, settings, digest, fault: checkStore(store) };
      // Whoever needs the outcome waits for it.
      opened.fault.catch(() => undefined);
      this.#open.set(name, opened);
      return opened;
    });
  }

  /** Like `open`, but it throws at once for a store that is down, so that its tenants hold up no others. */
  async usable(name: string): Promise<OpenStore> {
    const opened = await this.open(name);
    const fault = await opened.fault;
    if (fault) throw new Obstacle("DataStoreNotReady", `DataStore ${name} is not Ready. ${fault.message}`);
    return opened;
  }

  async close(name: string): Promise<void> {
    const present = this.#open.get(name);
    this.#open.delete(name);
    await present?.store[Symbol.asyncDispose]();
  }
}
