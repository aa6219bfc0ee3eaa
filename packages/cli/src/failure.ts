import { commandName } from "./command-name.ts";

function remedyFor({ code, reason }: { code?: unknown; reason?: unknown }, message: string): string | undefined {
  if (code === 401) return "Your login was not accepted. Renew it, or choose another with --context.";
  if (reason === "Forbidden" && message.includes(" cannot ")) {
    return 'Ask for a role with that right, or choose another --context. "kubectl auth can-i --list" shows yours.';
  }
  if (reason !== "KindNotServed") return undefined;
  return `Check that this is the cluster you mean, or run: ${commandName} doctor`;
}

/** An error's message, and a remedy where the API server gives none. Not yet made printable. */
export function explainFailure(error: unknown): string {
  if (!Error.isError(error)) return String(error);
  // By name, so that the client is not loaded for the sake of --help.
  const remedy = error.name === "ApiError" ? remedyFor(error as object, error.message) : undefined;
  return remedy ? `${error.message.replace(/\.$/, "")}. ${remedy}` : error.message;
}
