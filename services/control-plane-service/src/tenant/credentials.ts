import { adminKubeconfigSecret } from "@ingot/api";
import { tenantCertificate } from "@ingot/datastore";
import { formatHostPort } from "@ingot/endpoint";
import type { TlsIdentity } from "@ingot/pki";
import { AuthorityError, type CertificateRequest, createAuthority, createKeyPair, Issuer } from "@ingot/pki/issue";
import { Obstacle } from "../obstacle.ts";
import { users } from "../users.ts";
import type { Authority } from "./authority.ts";
import { apiPort, type Exposure } from "./exposure.ts";
import { kubeconfigOf } from "./kubeconfig.ts";
import type { Pass } from "./pass.ts";
import { type Files, findSecret, keepIssued, keepKeys, type Kept, writeSecret } from "./secrets.ts";
import { configSecretName, type Place } from "./storage.ts";

export interface Credentials extends Record<"ca" | "serviceAccounts" | "frontProxyCa" | "frontProxyClient", Kept> {
  apiServer: Kept;
  kubeletClient: Kept;
  admin: Kept;
  controllerManager: Kept;
  scheduler: Kept;
  konnectivity: Kept | undefined;
  storeConfig: Kept;
  /** Undefined for a store without TLS. */
  storeTls: Kept | undefined;
}

type Subject = Omit<CertificateRequest, "lifetimeMs">;

const pairFiles = (stem: string, { cert, key }: TlsIdentity): Files => ({
  [`${stem}.crt`]: cert,
  [`${stem}.key`]: key,
});

const issuers = new WeakMap<TlsIdentity, Issuer>();

function issue(pass: Pass, ca: TlsIdentity, subject: Subject): TlsIdentity {
  try {
    const issuer = issuers.get(ca) ?? new Issuer(ca);
    issuers.set(ca, issuer);
    return issuer.issue({ ...subject, lifetimeMs: pass.context.flags.certificateLifetime });
  } catch (error) {
    if (!(error instanceof AuthorityError)) throw error;
    throw new Obstacle("CaInvalid", `The CA for ${subject.commonName} ${error.message}. Restore its Secret.`);
  }
}

function keepCertificate(pass: Pass, suffix: string, stem: string, ca: TlsIdentity, subject: Subject): Promise<Kept> {
  return keepIssued(pass, `${pass.name}-${suffix}`, [ca.cert, subject], () =>
    pairFiles(stem, issue(pass, ca, subject)),
  );
}

/** For a program that runs beside the API server. */
function keepLocalKubeconfig(pass: Pass, { signer, bundle }: Authority, program: string, user: string): Promise<Kept> {
  return keepIssued(pass, `${pass.name}-${program}-kubeconfig`, [signer.cert, bundle, user], () => {
    const login = { user, ...issue(pass, signer, { commonName: user, isClient: true }) };
    return { [`${program}.conf`]: kubeconfigOf(pass.name, `127.0.0.1:${apiPort}`, bundle, login) };
  });
}

function keepAdminKubeconfigs(pass: Pass, { signer, bundle }: Authority, exposure: Exposure): Promise<Kept> {
  const outside = formatHostPort(exposure.endpoint);
  const inside = formatHostPort({ host: exposure.clusterIP, port: pass.tenant.spec.networkProfile.port });
  return keepIssued(pass, adminKubeconfigSecret(pass.name), [signer.cert, bundle, outside, inside], () => {
    const files: Files = {};
    for (const [stem, organization] of [
      ["admin", users.admins],
      ["super-admin", "system:masters"],
    ] as const) {
      const user = `kubernetes-${stem}`;
      const login = { user, ...issue(pass, signer, { commonName: user, organization, isClient: true }) };
      files[`${stem}.conf`] = kubeconfigOf(pass.name, outside, bundle, login);
      files[`${stem}.svc`] = kubeconfigOf(pass.name, inside, bundle, login);
    }
    return files;
  });
}

function keepStoreConfig(pass: Pass, { settings, tenancy }: Place): Promise<Kept> {
  const name = configSecretName(pass);
  return writeSecret(pass, name, findSecret(pass, name), {
    DB_CONNECTION_STRING: settings.endpoints.join(),
    DB_SCHEMA: tenancy.schema,
    DB_USER: tenancy.user,
    DB_PASSWORD: tenancy.password,
  });
}

/** The store's own client certificate never comes here: whoever reads the tenant's namespace would be its administrator. */
async function keepStoreTls(pass: Pass, { settings, tenancy }: Place): Promise<Kept | undefined> {
  const { tls } = settings;
  if (!tls) return undefined;
  return keepIssued(pass, `${pass.name}-datastore-certificate`, [tls.ca, tls.caKey, tenancy.user], () => {
    const client = tenantCertificate(settings, tenancy.user, pass.context.flags.certificateLifetime);
    return { "ca.crt": tls.ca, ...(client && pairFiles("tls", client)) };
  });
}

export async function keepCredentials(
  pass: Pass,
  authority: Authority,
  exposure: Exposure,
  place: Place,
): Promise<Credentials> {
  const { name } = pass;
  const { nodeFacing } = authority;
  const storeConfig = await keepStoreConfig(pass, place);
  const frontProxyCa = await keepKeys(
    pass,
    `${name}-front-proxy-ca-certificate`,
    ["front-proxy-ca.crt", "front-proxy-ca.key"],
    () => pairFiles("front-proxy-ca", createAuthority("front-proxy-ca")),
  );
  const { "front-proxy-ca.crt": cert = "", "front-proxy-ca.key": key = "" } = frontProxyCa.files;
  const client = (commonName: string): Subject => ({ commonName, isClient: true });
  return {
    ...{ ca: authority.secret, frontProxyCa, storeConfig },
    storeTls: await keepStoreTls(pass, place),
    serviceAccounts: await keepKeys(pass, `${name}-sa-certificate`, ["sa.key", "sa.pub"], () => {
      const { privateKey, publicKey } = createKeyPair();
      return { "sa.key": privateKey, "sa.pub": publicKey };
    }),
    apiServer: await keepCertificate(pass, "api-server-certificate", "apiserver", nodeFacing, {
      commonName: "kube-apiserver",
      hosts: exposure.hosts,
    }),
    kubeletClient: await keepCertificate(
      pass,
      "api-server-kubelet-client-certificate",
      "apiserver-kubelet-client",
      nodeFacing,
      client(users.kubeletClient),
    ),
    frontProxyClient: await keepCertificate(
      pass,
      "front-proxy-client-certificate",
      "front-proxy-client",
      { cert, key },
      client(users.frontProxy),
    ),
    admin: await keepAdminKubeconfigs(pass, authority, exposure),
    controllerManager: await keepLocalKubeconfig(
      pass,
      authority,
      "controller-manager",
      "system:kube-controller-manager",
    ),
    scheduler: await keepLocalKubeconfig(pass, authority, "scheduler", "system:kube-scheduler"),
    konnectivity:
      pass.tenant.spec.addons?.konnectivity &&
      (await keepLocalKubeconfig(pass, authority, "konnectivity-server", users.konnectivity)),
  };
}
