import { keySecrets, pinsIn } from "@ingot/fleet";
import { messageOf, secretData, secrets, secretText, Stalled, type Controller, type Secret } from "@ingot/kube";
import { createTlsIdentity, newTokenKey, pinOf } from "@ingot/pki";
import type { Part, Service } from "@ingot/service";

const { boot, tls } = keySecrets;

/** The key before the current one stays pinned, for the replicas of agent-api that still serve it. */
const pinsKept = 2;

function pinIn(secret: Secret): string {
  try {
    return pinOf(secretText(secret, tls.cert) ?? "");
  } catch (cause) {
    const remedy = "Delete the Secret to have a new one made.";
    throw new Stalled("InvalidCertificate", `${tls.cert} of Secret ${tls.name}: ${messageOf(cause)}. ${remedy}`);
  }
}

/** Makes the token keys and agent-api's TLS identity where they are missing, and keeps the pin beside the keys. */
export function keyController({ kube, flags, controller }: Service): { caches: Part[]; controller: Controller } {
  const { namespace } = flags;

  async function reconcile(): Promise<void> {
    const identity = (await kube.get(secrets, { namespace, name: tls.name })) ?? (await createIdentity());
    const pin = pinIn(identity);
    const keys = await kube.get(secrets, { namespace, name: boot.name });
    if (!keys) {
      const data = secretData({ [boot.ring]: JSON.stringify([newTokenKey()]), [boot.pins]: pin });
      await kube.create(secrets, { metadata: { namespace, name: boot.name }, data });
    } else if (!pinsIn(keys).includes(pin)) {
      const data = secretData({ [boot.pins]: [pin, ...pinsIn(keys)].slice(0, pinsKept).join(",") });
      await kube.patch(secrets, keys, { data }, { ifUnchanged: true });
    }
  }

  async function createIdentity(): Promise<Secret> {
    const { cert, key } = await createTlsIdentity({ commonName: "ingot-agent-api" });
    const data = secretData({ [tls.cert]: cert, [tls.key]: key });
    return kube.create(secrets, { metadata: { namespace, name: tls.name }, type: "kubernetes.io/tls", data });
  }

  const keys = controller({ name: "keys", reconcile });
  const caches = [boot, tls].map(({ name }) =>
    kube.cache(secrets, { namespace, fieldSelector: `metadata.name=${name}` }),
  );
  for (const cache of caches) cache.onChange(() => keys.enqueue("keys"));
  keys.enqueue("keys");
  return { caches, controller: keys };
}
