import { type SubnetAddress, subnetAddresses } from "@ingot/api";
import { type Client, isAlreadyExists, isConflict, isNotFound, type MergePatch } from "@ingot/kube";
import { freeAfter } from "./terms.ts";

/** A client asks again after about four seconds. */
const timeoutMs = 3000;

type Change = MergePatch<SubnetAddress>["spec"];

/**
 * Every write of the DHCP server. Each is conditional, and losing to another replica is no error.
 * The client passes what it learns to the cache, where the caller looks for the outcome.
 */
export class Records {
  readonly #kube: Client;

  constructor(kube: Client) {
    this.#kube = kube;
  }

  /** Creating the object is the lock. `expired` is the address's last record, if that has run out. */
  async bind(address: string, spec: SubnetAddress["spec"], expired: SubnetAddress | undefined): Promise<void> {
    if (expired) await this.delete(expired);
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      await this.#kube.create(subnetAddresses, { metadata: { name: address }, spec }, { signal });
    } catch (error) {
      if (!isAlreadyExists(error)) throw error;
      await this.#kube.get(subnetAddresses, address, { signal });
    }
  }

  /** Says first that the address is free, which is how other replicas tell this from a deletion by hand. */
  async release(record: SubnetAddress): Promise<void> {
    const freed = await this.#change(record, { freeAfter: freeAfter.release(Date.now()) });
    if (freed) await this.delete(freed);
  }

  async decline(record: SubnetAddress): Promise<void> {
    await this.#change(record, { use: "Declined", freeAfter: freeAfter.decline(Date.now()) });
  }

  async giveNotice(record: SubnetAddress, noticeSeconds: number): Promise<void> {
    await this.#change(record, { freeAfter: freeAfter.notice(noticeSeconds, Date.now()) });
  }

  async withdrawNotice(record: SubnetAddress): Promise<void> {
    await this.#change(record, { freeAfter: null });
  }

  async delete(seen: SubnetAddress): Promise<void> {
    await this.#ifUnchanged(seen, (record, options) => this.#kube.delete(subnetAddresses, record, options));
  }

  #change(seen: SubnetAddress, spec: Change): Promise<SubnetAddress | undefined> {
    return this.#ifUnchanged(seen, (record, options) => this.#kube.patch(subnetAddresses, record, { spec }, options));
  }

  /** Undefined if the spec is no longer as it was seen. A write to the status only costs another try. */
  async #ifUnchanged<T>(
    seen: SubnetAddress,
    write: (record: SubnetAddress, options: { ifUnchanged: true; signal: AbortSignal }) => Promise<T>,
  ): Promise<T | undefined> {
    const signal = AbortSignal.timeout(timeoutMs);
    let record: SubnetAddress | undefined = seen;
    while (record?.metadata.uid === seen.metadata.uid && record.metadata.generation === seen.metadata.generation) {
      try {
        return await write(record, { ifUnchanged: true, signal });
      } catch (error) {
        if (!isConflict(error) && !isNotFound(error)) throw error;
        record = await this.#kube.get(subnetAddresses, seen, { signal });
      }
    }
    return undefined;
  }
}
