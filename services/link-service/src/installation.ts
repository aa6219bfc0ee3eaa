import { hkdfSync } from "node:crypto";
import { secretText, type Secret } from "@ingot/kube";
import { isWireguardKey, publicKeyOf } from "./keys.ts";
import { Subnet } from "./subnet.ts";

/** Where Sidero keeps it. */
export const installationSecret = {
  ref: { namespace: "default", name: "siderolink" },
  id: "installation-id",
  privateKey: "private-key",
} as const;

/** All that machines know this end of their tunnels by. It follows from that one Secret, and so moves with it. */
export interface Installation {
  id: string;
  privateKey: string;
  publicKey: string;
  joinKey: string;
  subnet: Subnet;
}

export function installationIn(secret: Secret, subnet?: Subnet): Installation {
  const id = secretText(secret, installationSecret.id);
  const privateKey = secretText(secret, installationSecret.privateKey)?.trim() ?? "";
  if (!id) throw new Error(`Its key ${installationSecret.id} is missing or empty.`);
  if (!isWireguardKey(privateKey)) throw new Error(`Its key ${installationSecret.privateKey} is no WireGuard key.`);
  // Every installed machine holds a token made with this, so the derivation can never change.
  const joinKey = hkdfSync("sha256", Buffer.from(privateKey, "base64"), "", "ingot siderolink join key", 32);
  return {
    id,
    privateKey,
    publicKey: publicKeyOf(privateKey),
    joinKey: Buffer.from(joinKey).toString("base64url"),
    subnet: subnet ?? Subnet.ofInstallation(id),
  };
}
