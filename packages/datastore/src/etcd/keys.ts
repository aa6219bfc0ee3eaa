import type { Tenancy } from "../store.ts";

export const bytes = (text: string): Uint8Array => Buffer.from(text);

/** Its last slash keeps out a tenant whose schema only starts the same way. "0" follows "/" in ASCII. */
export const rangeOf = ({ schema }: Tenancy): { key: Uint8Array; rangeEnd: Uint8Array } => ({
  key: bytes(`/${schema}/`),
  rangeEnd: bytes(`/${schema}0`),
});

// Ingot's own keys have no leading slash, so they are in no tenant's range.

export const markKeys = ({ schema, user }: Tenancy): Uint8Array[] => [
  bytes(`ingot/schemas/${schema}`),
  bytes(`ingot/users/${user}`),
];

export const markOf = ({ owner, schema, user }: Tenancy): string => `${owner} ${schema} ${user}`;

export const counterKey = bytes("ingot/revision");
