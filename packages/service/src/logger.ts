import { destination, pino, stdTimeFunctions, type DestinationStream, type Logger } from "pino";

const secretFields = ["password", "pass", "token", "authorization", "privateKey", "stringData", "data"];

/** Catches secrets inside text, where field names cannot: a URL's credentials, and token parameters. */
function scrub(line: string): string {
  return line.replace(/:\/\/[^\s"\\/]+@/g, "://[redacted]@").replace(/(token=|Bearer )[^\s"\\&]+/g, "$1[redacted]");
}

/** JSON lines on standard output, written at once so that none is lost at exit. */
export function createLogger(
  service: string,
  level: string,
  output: DestinationStream = destination({ sync: true }),
): Logger {
  return pino(
    {
      level,
      base: { service },
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      redact: { paths: secretFields.flatMap((field) => [field, `*.${field}`, `*.*.${field}`]), censor: "[redacted]" },
      hooks: { streamWrite: scrub },
    },
    output,
  );
}
