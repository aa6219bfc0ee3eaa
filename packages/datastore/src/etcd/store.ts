import { Access } from "@ingot/proto/etcd";
import { notFrozen, type Pages, type Store, StoreError, type StoreSettings, taken, type Tenancy } from "../store.ts";
import { tenantCertificate } from "../tenant-certificate.ts";
import { admit, expel, hasUserOrRole, isAdmitted, setAccess } from "./access.ts";
import { EtcdClient } from "./client.ts";
import { bytes, counterKey, markKeys, markOf, rangeOf } from "./keys.ts";
import { readRows, replaceRows } from "./rows.ts";

const denied = /permission denied|user name not found/;
/** No user can have this name: a tenant's has no colon. */
const stranger = "ingot:nobody";
const writesAtOnce = 128;

export class EtcdStore implements Store {
  readonly #settings: StoreSettings;
  readonly #etcd: EtcdClient;
  #changing: Promise<unknown> = Promise.resolve();

  constructor(settings: StoreSettings) {
    this.#settings = settings;
    this.#etcd = new EtcdClient(settings.endpoints, settings.tls?.ca, settings.tls?.client);
  }

  readonly revision = {
    current: async (): Promise<bigint> =>
      (await this.#etcd.call(({ kv }) => kv.range({ key: counterKey }))).header?.revision ?? 0n,
    /** A running etcd has no other way forward than one write for each revision. */
    advance: async (by: number): Promise<void> => {
      let left = by;
      const write = async (): Promise<void> => {
        while (left-- > 0) await this.#etcd.call(({ kv }) => kv.txn({ success: [{ put: { key: counterKey } }] }));
      };
      await Promise.all(Array.from({ length: writesAtOnce }, write)).finally(() => (left = 0));
    },
  };

  async check(): Promise<void> {
    await hasUserOrRole(this.#etcd, stranger);
    using outsider = this.#loginAs(stranger);
    if (await outsider.unless(denied, ({ kv }) => kv.range({ key: counterKey }))) {
      const remedy = 'Start it with --client-cert-auth, and run "etcdctl auth enable".';
      throw new StoreError("StoreUnsafe", `This etcd would let every tenant read every key. ${remedy}`);
    }
  }

  async holds(tenancy: Tenancy): Promise<boolean> {
    const { kvs } = await this.#etcd.call(({ kv }) => kv.range({ key: markKeys(tenancy)[0] }));
    return kvs.some(({ value }) => Buffer.from(value).toString() === markOf(tenancy));
  }

  async provision(tenancy: Tenancy): Promise<void> {
    if (!(await this.holds(tenancy))) await this.#claim(tenancy);
    else if (await isAdmitted(this.#etcd, tenancy)) return;
    await this.#inTurn(() => admit(this.#etcd, tenancy));
  }

  async remove(tenancy: Tenancy): Promise<void> {
    if (!(await this.holds(tenancy))) return;
    await this.#inTurn(() => expel(this.#etcd, tenancy));
    const success = [rangeOf(tenancy), ...markKeys(tenancy).map((key) => ({ key }))].map((deleteRange) => ({
      deleteRange,
    }));
    await this.#etcd.call(({ kv }) => kv.txn({ success }));
  }

  /** etcd checks a write's rights as it applies it, in the same order as this change. */
  async freeze(tenancy: Tenancy): Promise<void> {
    await this.#inTurn(() => setAccess(this.#etcd, tenancy, Access.READ));
    using tenant = this.#loginAs(tenancy.user);
    const success = [{ deleteRange: { key: bytes(`/${tenancy.schema}/ingot-freeze-check`) } }];
    if (await tenant.unless(denied, ({ kv }) => kv.txn({ success }))) throw notFrozen();
  }

  read(tenancy: Tenancy): Pages {
    return readRows(this.#etcd, tenancy);
  }

  replace(tenancy: Tenancy, pages: Pages): Promise<void> {
    return replaceRows(this.#etcd, tenancy, pages);
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.#etcd[Symbol.dispose]();
    return Promise.resolve();
  }

  async #claim(tenancy: Tenancy): Promise<void> {
    if (tenancy.user === "root" || (await hasUserOrRole(this.#etcd, tenancy.user))) throw taken(tenancy);
    const marks = markKeys(tenancy);
    const { succeeded } = await this.#etcd.call(({ kv }) =>
      kv.txn({
        compare: [rangeOf(tenancy), ...marks.map((key) => ({ key }))].map((range) => ({ ...range, version: 0n })),
        success: marks.map((key) => ({ put: { key, value: bytes(markOf(tenancy)) } })),
      }),
    );
    // A first attempt may have gone through unanswered.
    if (!succeeded && !(await this.holds(tenancy))) throw taken(tenancy);
  }

  /** Changes to users and roles would cross each other. */
  #inTurn(change: () => Promise<void>): Promise<void> {
    const result = this.#changing.then(change);
    this.#changing = result.catch(() => undefined);
    return result;
  }

  #loginAs(user: string): EtcdClient {
    const { endpoints, tls } = this.#settings;
    return new EtcdClient(endpoints, tls?.ca, tenantCertificate(this.#settings, user));
  }
}
