const hidden = "[redacted]";
const longestError = 1000;

const isBase64Secret = (run: string): boolean => /[a-z]/.test(run) && (run.match(/[A-Z]/g)?.length ?? 0) >= 4;

/**
 * Removes what has the shape of a secret. The kernel logs its command line, which holds two tokens, and Talos logs
 * pieces of a config that it cannot read. No pattern backtracks over more than a bounded stretch.
 */
export function withoutSecrets(text: string): string {
  return text
    .replace(/-----BEGIN [\s\S]*?(?:-----END [A-Z ]{0,40}-----|$)/g, hidden)
    .replace(/:\/\/[^\s/]{1,512}@/g, `://${hidden}@`)
    .replace(
      /((?:token|password|passphrase|secret|key|auth)(?:\\?")?(?:=|: ?)|Bearer )(?:"[^"]*"?|'[^']*'?|[^\s&]+)/gi,
      `$1${hidden}`,
    )
    .replace(/\b[a-z\d]{6}\.[a-z\d]{16}\b/g, hidden)
    .replace(/[A-Za-z\d+/_-]{32,}={0,2}/g, (run) => (isBase64Secret(run) ? hidden : run));
}

/** After its first line, an error goes on with a list of faults, or with the offending YAML. Of that, only keys stay. */
function withoutYamlValues(text: string): string {
  const [first = "", ...rest] = text.trim().split("\n");
  const kept = rest.flatMap((line) =>
    /^(?:\t\* | {2}line \d+: )/.test(line) ? [line] : (/^\s*(?:- )?([A-Za-z]\w{0,40}:)(?: |$)/.exec(line)?.[1] ?? []),
  );
  return [first, ...kept].join(" ");
}

/**
 * An error from Talos, fit for a status, which far more people may read than may read the config. Talos quotes the
 * values that it rejects, so all that is quoted goes, but for the names of disks.
 */
export function errorForStatus(text: string): string {
  const told = withoutSecrets(
    withoutYamlValues(text).replace(/"(?:[^"\\]|\\.)*"?|`[^`]*`?|(?<!\w)'[^']*'?/g, (quoted) =>
      /^"\/dev\/[\w/-]{1,64}"$/.test(quoted) ? quoted : hidden,
    ),
  )
    .replace(/\b[\da-f]{32,}\b/gi, hidden)
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, " ")
    .trim();
  return (told.length > longestError ? `${told.slice(0, longestError - 1)}…` : told).toWellFormed();
}
