import type { TlsIdentity } from "@ingot/pki";
import { AuthorityError, Issuer } from "@ingot/pki/issue";
import { StoreError, type StoreSettings } from "./store.ts";

const issuers = new WeakMap<StoreSettings, Issuer>();

function issuerOf(settings: StoreSettings): Issuer | undefined {
  const { ca, caKey } = settings.tls ?? {};
  if (!ca || !caKey) return undefined;
  try {
    const issuer = issuers.get(settings) ?? new Issuer({ cert: ca, key: caKey });
    issuers.set(settings, issuer);
    return issuer;
  } catch (error) {
    if (!(error instanceof AuthorityError)) throw error;
    throw new StoreError("StoreFailed", `The CA ${error.message}. Correct tlsConfig.certificateAuthority.`);
  }
}

/** A client certificate for one of the store's users. Undefined without the CA's key. */
export function tenantCertificate(
  settings: StoreSettings,
  user: string,
  lifetimeMs = 60 * 60 * 1000,
): TlsIdentity | undefined {
  return issuerOf(settings)?.issue({ commonName: user, isClient: true, lifetimeMs });
}
