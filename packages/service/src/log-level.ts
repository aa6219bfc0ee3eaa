import { logLevels, type DebuggingConfiguration, type LogLevel } from "@ingot/api";
import type { Cache } from "@ingot/kube";
import type { Logger } from "pino";
import type { Part } from "./parts.ts";

interface Asked {
  level: Exclude<LogLevel, "LogLevelNotSet">;
  /** The name of the object that asks. */
  by: string;
}

const pinoLevels = { LogLevelInfo: "info", LogLevelDebug: "debug", LogLevelVerbose: "trace" };

/** The most verbose level that any of the objects asks for. Their order does not matter. */
export function askedLevel(objects: readonly DebuggingConfiguration[], service: string): Asked | undefined {
  const asked = objects.flatMap(({ metadata, spec }) =>
    (spec.configuration ?? []).flatMap(({ component, logLevel: level }) =>
      component === service && level && level !== "LogLevelNotSet" && level in pinoLevels
        ? { level, by: metadata.name }
        : [],
    ),
  );
  return asked.sort((a, b) => logLevels.indexOf(b.level) - logLevels.indexOf(a.level) || (a.by < b.by ? -1 : 1))[0];
}

/** Keeps the log at the level that the objects ask for, or else at the one it began with. Nothing waits for it. */
export function logLevelFollower(cache: Cache<DebuggingConfiguration>, log: Logger, service: string): Part {
  const fromFlag = log.level;
  cache.onChange(() => {
    const asked = askedLevel(cache.values(), service);
    const level = asked ? pinoLevels[asked.level] : fromFlag;
    if (level === log.level) return;
    // Said at both ends of a stretch of verbose lines, whatever the flag hides.
    log.level = "info";
    log.info({ logLevel: level, from: asked ? `DebuggingConfiguration ${asked.by}` : "--log-level" }, "Log level set");
    log.level = level;
  });
  return { name: "the log level", start: () => void cache.start(), stop: () => cache.stop() };
}
