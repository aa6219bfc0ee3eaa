export { Attester, readEndorsementKey, type TpmChallenge, type TpmEvidence, type TpmIdentity } from "./attester.ts";
export type { TpmPort } from "./commands.ts";
export { makeCredential } from "./credential.ts";
export { attestationKeyIn } from "./keys.ts";
export { readQuote } from "./quote.ts";
export { MalformedTpmData } from "./wire.ts";
