import { carriedAnnotation, convert, webhookPaths, withNewerFields } from "@ingot/api";
import { conversion, messageOf, mutation, validation, webhookServer, type Fault } from "@ingot/kube";
import { httpServer, type Part, type Service } from "@ingot/service";
import { Counter } from "prom-client";
import { pairIn } from "../keys/tls-secret.ts";
import type { WebhookCertificate } from "./certificate.ts";
import { rules } from "./rules.ts";
import { subnetValidation } from "./subnets.ts";
import { tenantDefaulting, tenantValidation } from "./tenants.ts";

function keepNewerFields(object: object, old: object | undefined): { object: object } | Fault {
  try {
    return { object: withNewerFields(object, old) };
  } catch (error) {
    return { field: `metadata.annotations[${carriedAnnotation}]`, message: messageOf(error) };
  }
}

/**
 * What every replica runs. It goes before the caches of Ingot's kinds and before the election, since an object that is
 * stored in an older version cannot be listed until this answers.
 */
export function webhookParts(
  { flags, kube, log, metrics }: Service<{ bindAddress: string; webhookPort: number }>,
  { caches, controller, storesOlder }: WebhookCertificate,
): Part[] {
  const conversions = new Counter({
    name: "ingot_conversions_total",
    help: "Objects that the API server asked to have converted.",
    labelNames: ["to"],
    registers: [metrics],
  });
  const counted: typeof convert = (object, apiVersion) => {
    let to = "failed";
    try {
      const converted = convert(object, apiVersion);
      to = apiVersion;
      return converted;
    } finally {
      conversions.inc({ to });
    }
  };

  const routes = {
    [webhookPaths.convert]: conversion(counted),
    [webhookPaths.keep]: mutation(keepNewerFields),
    [webhookPaths.validate]: validation(rules),
    [webhookPaths.validateSubnet]: subnetValidation(kube),
    [webhookPaths.defaultTenant]: tenantDefaulting(kube),
    [webhookPaths.validateTenant]: tenantValidation(kube),
  };
  const server = webhookServer(routes, log);
  caches[0].onChange((secret) => {
    const pair = pairIn(secret, "tls");
    if (pair) server.setSecureContext(pair);
    else if (secret) log.error(`Secret ${secret.metadata.name} has no matching tls.crt and tls.key. Delete it.`);
  });
  const listener = httpServer({ name: "the webhook", server, host: flags.bindAddress, port: flags.webhookPort });
  // A Service leads only to ready pods, so waiting for those caches would then be waiting for ever.
  return [...caches, controller, Object.assign(listener, { suffices: storesOlder })];
}
