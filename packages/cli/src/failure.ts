import { commandName } from "./command-name.ts";

/** By the message, since a refusal may arrive inside another error, and so that --help need not load the client. */
const remedies: [fault: RegExp, remedy: string][] = [
  [/^Cannot .*: Unauthorized$/, "Your login was not accepted. Renew it, or choose another with --context."],
  [
    /^Cannot .* is forbidden: User .* cannot /,
    'Ask for a role with that right, or choose another --context. "kubectl auth can-i --list" shows your rights.',
  ],
  [/does not serve this kind/, `Or check that this is the cluster you mean: "${commandName} doctor" looks it over.`],
];

/** An error's message, and a remedy where the API server gives none. Not yet made printable. */
export function explainFailure(error: unknown): string {
  const message = Error.isError(error) ? error.message : String(error);
  const [, remedy] = remedies.find(([fault]) => fault.test(message)) ?? [];
  return remedy ? `${message.replace(/\.$/, "")}. ${remedy}` : message;
}
