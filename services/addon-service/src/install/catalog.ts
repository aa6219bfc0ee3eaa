import type { Kind, KubeObject } from "@ingot/api";
import { ApiError, type Client, splitApiVersion } from "@ingot/kube";
import type { Capabilities } from "../render/helm.ts";
import type { Named } from "./objects.ts";

type AnyKind = Kind<KubeObject>;

export const isKindOf = ({ apiVersion, kind }: Named, { group, version, kind: other }: AnyKind): boolean =>
  kind === other && apiVersion === (group ? `${group}/${version}` : version);

/** The kinds that a cluster serves. It asks about each version once, so it is made anew for each pass. */
export class Catalog {
  readonly #client: Client;
  readonly #kinds = new Map<string, Promise<AnyKind[]>>();
  #versions: Promise<string[]> | undefined;

  constructor(client: Client) {
    this.#client = client;
  }

  async find({ apiVersion, kind }: Pick<Named, "apiVersion" | "kind">): Promise<AnyKind | undefined> {
    return (await this.#served(apiVersion)).find((each) => each.kind === kind);
  }

  /** An object outlives the version in which it was written. */
  async findInAnyVersion(object: Named): Promise<AnyKind | undefined> {
    const exact = await this.find(object);
    if (exact) return exact;
    const { group } = splitApiVersion(object.apiVersion);
    const others = (await this.#allVersions()).filter((each) => splitApiVersion(each).group === group);
    const found = await Promise.all(others.map((apiVersion) => this.find({ apiVersion, kind: object.kind })));
    return found.find((each) => each !== undefined);
  }

  async capabilities(upgrade: boolean): Promise<Capabilities> {
    const lists = (await this.#allVersions()).map(async (apiVersion) => {
      const kinds = await this.#served(apiVersion).catch((error: unknown) => {
        // An aggregated API is down until its pods run, which may take the very add-on that is asking.
        if (error instanceof ApiError && error.code === 503) return [];
        throw error;
      });
      return [apiVersion, ...kinds.map(({ kind }) => `${apiVersion}/${kind}`)];
    });
    const apis = (await Promise.all(lists)).flat().toSorted();
    return { version: await this.#client.serverVersion(), apis, upgrade };
  }

  #allVersions(): Promise<string[]> {
    return (this.#versions ??= this.#client.servedVersions());
  }

  #served(apiVersion: string): Promise<AnyKind[]> {
    const kinds = this.#kinds.get(apiVersion) ?? this.#client.servedKinds(apiVersion);
    this.#kinds.set(apiVersion, kinds);
    return kinds;
  }
}
