import { type Content, type DataStore, dataStores } from "@ingot/api";
import { splitHostPort } from "@ingot/endpoint";
import { type Controller, type Outcome, recheckIn, type Secret, secretData, secrets, secretText } from "@ingot/kube";
import { createAuthority, Issuer } from "@ingot/pki/issue";
import type { Context } from "../context.ts";

const names = { authority: "ingot-etcd-ca", members: "ingot-etcd-tls", store: "default" };
const lifetimeMs = 3650 * 24 * 60 * 60 * 1000;
/** The chart's etcd takes no other peer, since tenants have certificates of the same CA. No user has this name. */
const memberName = "ingot:etcd";
const checkMs = 60_000;

async function secretNamed(
  { kube, flags }: Context,
  name: string,
  make: () => Record<string, string>,
): Promise<Secret> {
  const metadata = { namespace: flags.namespace, name };
  return (await kube.get(secrets, metadata)) ?? kube.create(secrets, { metadata, data: secretData(make()) });
}

function specOf({ flags }: Context): DataStore["spec"] {
  const at = (keyPath: string): Content => ({
    secretReference: { namespace: flags.namespace, name: names.authority, keyPath },
  });
  return {
    driver: "etcd",
    endpoints: flags.etcdEndpoints,
    tlsConfig: {
      certificateAuthority: { certificate: at("ca.crt"), privateKey: at("ca.key") },
      clientCertificate: { certificate: at("root.crt"), privateKey: at("root.key") },
    },
  };
}

/** Makes what the chart cannot, if it is missing: the certificates of its etcd, and the DataStore. */
export function includedEtcd(context: Context): Controller {
  async function reconcile(): Promise<Outcome> {
    const authority = await secretNamed(context, names.authority, () => {
      const ca = createAuthority("ingot-etcd");
      const root = new Issuer(ca).issue({ commonName: "root", isClient: true, lifetimeMs });
      return { "ca.crt": ca.cert, "ca.key": ca.key, "root.crt": root.cert, "root.key": root.key };
    });
    await secretNamed(context, names.members, () => {
      const ca = { cert: secretText(authority, "ca.crt") ?? "", key: secretText(authority, "ca.key") ?? "" };
      const hosts = context.flags.etcdEndpoints.map((each) => splitHostPort(each)?.host ?? each);
      const { cert, key } = new Issuer(ca).issue({ commonName: memberName, hosts, isClient: true, lifetimeMs });
      return { "ca.crt": ca.cert, "tls.crt": cert, "tls.key": key };
    });
    if (!context.stores.objects.get(names.store)) {
      await context.kube.create(dataStores, { metadata: { name: names.store }, spec: specOf(context) });
    }
    return recheckIn(checkMs);
  }

  const controller = context.controller({ name: "included-etcd", reconcile });
  controller.enqueue(names.store);
  return controller;
}
