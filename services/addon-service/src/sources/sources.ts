import { artifactKinds, type KubeObject, type SourceKind } from "@ingot/api";
import type { HostPort } from "@ingot/endpoint";
import { type Cache, type Client, type ConfigMap, configMaps, digestOf, keyOf, sameJson, secrets } from "@ingot/kube";
import { identityOnly } from "../identity-only.ts";
import { Memo, MIB } from "../memo.ts";
import { Obstacle } from "../obstacle.ts";
import { ArchiveError, archiveLimits, unpack } from "./archive.ts";
import { type Artifact, download } from "./artifact.ts";
import { bytesOf, type Source } from "./files.ts";

export interface SourceRef {
  kind: SourceKind;
  namespace?: string | undefined;
  name: string;
}

interface SourceObject extends KubeObject {
  status?: { artifact?: Artifact };
}

const fluxGroup = "source.toolkit.fluxcd.io";
const fluxVersions = ["v1", "v1beta2"] as const;

export const sourceKey = (ref: SourceRef): string => `${ref.kind} ${keyOf(ref)}`;

const isArtifactKind = (kind: string): boolean => artifactKinds.some((each) => each === kind);

function fluxCache(kube: Client, kind: string, plural: string): Cache<SourceObject> {
  return kube.cache<SourceObject>(
    { group: fluxGroup, version: fluxVersions[0], kind, plural, namespaced: true },
    {
      ...{ optional: true, foreign: true, versions: fluxVersions },
      slim(object) {
        const { url, digest } = object.status?.artifact ?? {};
        return { ...identityOnly(object), ...(url !== undefined && { status: { artifact: { url, digest } } }) };
      },
    },
  );
}

/** The files of ConfigMaps, Secrets and Flux's artifacts. Only those that are asked for are read. */
export class Sources {
  readonly caches: Record<SourceKind, Cache<SourceObject>>;
  readonly #kube: Client;
  readonly #address: HostPort | undefined;
  readonly #memo = new Memo<Source>(2 * archiveLimits.unpackedBytes + MIB, ({ files }) => bytesOf(files));

  constructor(kube: Client, address: HostPort | undefined) {
    const light = { metadataOnly: true, slim: identityOnly };
    this.#kube = kube;
    this.#address = address;
    this.caches = {
      ConfigMap: kube.cache<SourceObject>(configMaps, light),
      Secret: kube.cache<SourceObject>(secrets, light),
      GitRepository: fluxCache(kube, "GitRepository", "gitrepositories"),
      OCIRepository: fluxCache(kube, "OCIRepository", "ocirepositories"),
      Bucket: fluxCache(kube, "Bucket", "buckets"),
      HelmChart: fluxCache(kube, "HelmChart", "helmcharts"),
    };
  }

  /** Told the `sourceKey` of each whose files may have changed. */
  onChange(handler: (key: string) => void): void {
    for (const [kind, cache] of Object.entries(this.caches)) {
      cache.onChange((now, before) => {
        if (now && before && isArtifactKind(kind) && sameJson(now.status, before.status)) return;
        const object = now ?? before;
        if (object) handler(sourceKey({ ...object.metadata, kind: kind as SourceKind }));
      });
    }
  }

  /** Brings the cache up to date with what the API server has of it. */
  async refresh(ref: SourceRef): Promise<void> {
    await this.#kube.getShared(this.caches[ref.kind].kind, ref);
  }

  /** Rejects with an Obstacle. */
  async load(ref: SourceRef): Promise<Source> {
    const label = sourceKey(ref);
    const cache = this.caches[ref.kind];
    const object = cache.get(ref);
    if (!object) {
      const remedy = cache.synced ? "Create it." : "Its kind cannot be read. Install Flux's source-controller.";
      throw new Obstacle("SourceMissing", `There is no ${label}. ${remedy}`, { retry: !cache.synced });
    }
    const { uid, resourceVersion } = object.metadata;
    if (!isArtifactKind(ref.kind)) return this.#memo.get(`${uid} ${resourceVersion}`, () => this.#read(ref));

    const artifact = object.status?.artifact;
    if (!artifact) throw new Obstacle("SourceNotReady", `${label} has no artifact yet. Its own status says why.`);
    return this.#memo.get(`${uid} ${artifact.digest ?? ""} ${artifact.url ?? ""}`, async () => {
      const files = new Map<string, Buffer>();
      await unpackInto(files, await download(label, artifact, this.#address), `The artifact of ${label}`);
      return { label, files, keys: [], digest: artifact.digest ?? "", confidential: false };
    });
  }

  async #read(ref: SourceRef): Promise<Source> {
    const label = sourceKey(ref);
    const confidential = ref.kind === "Secret";
    const object: ConfigMap | undefined = await this.#kube.get<ConfigMap>(confidential ? secrets : configMaps, ref);
    if (!object) throw new Obstacle("SourceMissing", `There is no ${label}. Create it.`);
    const decoded = (values: Record<string, string> = {}, encoding: BufferEncoding): [string, Buffer][] =>
      Object.entries(values).map(([key, value]) => [key, Buffer.from(value, encoding)]);
    const values = [...decoded(object.data, confidential ? "base64" : "utf8"), ...decoded(object.binaryData, "base64")];

    // A key cannot have a slash, so folders come as an archive.
    const isArchive = ([key]: [string, Buffer]): boolean => /\.(tgz|tar\.gz)$/.test(key);
    const files = new Map(values.filter((each) => !isArchive(each)));
    const keys = [...files.keys()];
    for (const [key, packed] of values.filter(isArchive)) await unpackInto(files, packed, `${key} in ${label}`);
    return { label, files, keys, digest: digestOf([object.data, object.binaryData]), confidential };
  }
}

async function unpackInto(files: Map<string, Buffer>, packed: Buffer, what: string): Promise<void> {
  try {
    await unpack(packed, files, archiveLimits.unpackedBytes - bytesOf(files));
  } catch (error) {
    if (!(error instanceof ArchiveError)) throw error;
    throw new Obstacle("SourceUnreadable", `${what} ${error.message}. Mend the archive.`);
  }
}
