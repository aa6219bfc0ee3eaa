import type { StepReport, Timeline } from "@ingot/events";
import { ApiError, messageOf } from "@ingot/kube";
import type { KeyRing } from "@ingot/pki/tokens";
import { Step } from "@ingot/proto";
import { RateLimiter, type Service } from "@ingot/service";
import express, { type Express, type NextFunction, type Request, type Response } from "express";
import { Counter, Histogram } from "prom-client";
import { configFor, type ConfigOptions, type Gathered } from "./config-data.ts";
import { forms } from "./forms.ts";
import { type Caller, gate, type GateOptions } from "./gate.ts";
import { addressAskedAt, guestOf } from "./guest.ts";
import { recordInstalled } from "./installed.ts";
import { Refusal, sideroStatus } from "./refusal.ts";

const deadlineMs = 15_000;

const shown = { token: "", report: "", "old-token": ", for an old token", uuid: ", for its UUID alone" };

function refuse(response: Response, { status, message }: Pick<Refusal, "status" | "message">): void {
  if (status === 401) response.set("WWW-Authenticate", "Bearer");
  if (status === 429 || status === 503) response.set("Retry-After", "1");
  response.status(status).type("text/plain").send(`${message}\n`);
}

/** The routes. Nothing here logs a URL or a header, because they hold the token. */
export function metadataApp(
  { kube, log, metrics }: Service,
  options: GateOptions & ConfigOptions,
  timeline: Timeline,
): Express {
  const admit = gate(options);
  const requests = new Counter({
    name: "ingot_metadata_requests_total",
    help: "Requests, by route and by OK or the reason for refusing.",
    labelNames: ["route", "result"],
    registers: [metrics],
  });
  const served = new Counter({
    name: "ingot_metadata_configs_served_total",
    help: "Configs served, by what the caller showed: token, old-token or uuid.",
    labelNames: ["credential"],
    registers: [metrics],
  });
  const durations = new Histogram({
    name: "ingot_metadata_request_duration_seconds",
    help: "Time taken to answer.",
    labelNames: ["route"],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 15],
    registers: [metrics],
  });

  // A machine that retries in a loop must not push the rest of its story out of the timeline or the log.
  const repeats = new RateLimiter({ perSecond: 1 / 60, burst: 3 });
  function tell({ server, allocation }: Caller, report: StepReport & { detail: string }): void {
    if (!repeats.allow(`${server}/${allocation}/${report.detail}`)) return;
    timeline.publish({ ...report, server, allocation });
    log[report.warning ? "warn" : "info"]({ server, allocation }, report.detail);
  }

  function refusalFor(error: unknown, signal: AbortSignal): Refusal {
    if (error instanceof Refusal) return error;
    if (error instanceof ApiError || signal.aborted) {
      if (repeats.allow("kubernetes")) log.error({ cause: messageOf(error) }, "A request to Kubernetes failed");
      return new Refusal(
        "KubernetesUnavailable",
        "Kubernetes could not be asked, and nothing is served from memory. Try again; metadata-service's log says why.",
      );
    }
    log.error({ err: error }, "A request failed");
    return new Refusal("InternalError", "The request failed unexpectedly. metadata-service's log says why.");
  }

  const app = express().disable("x-powered-by").disable("etag").set("query parser", false);
  app.use((_, response, next) => {
    response.set({ "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff" });
    next();
  });

  function route(
    method: "GET" | "POST",
    path: string,
    needs: "token" | "any",
    answer: (caller: Caller, response: Response, signal: AbortSignal) => Promise<void>,
  ): void {
    app.all(path, async (request, response) => {
      const timed = durations.startTimer({ route: path });
      const signal = AbortSignal.timeout(deadlineMs);
      let caller: Caller | undefined;
      try {
        if (request.method !== method) {
          response.set("Allow", method);
          throw new Refusal("WrongMethod", `Use ${method} for ${path}.`);
        }
        caller = admit(request, needs);
        await answer(caller, response, signal);
        requests.inc({ route: path, result: "OK" });
      } catch (error) {
        const refusal = refusalFor(error, signal);
        if (caller) tell(caller, { step: Step.CONFIG_REFUSED, detail: `${path}: ${refusal.message}`, warning: true });
        requests.inc({ route: path, result: refusal.reason });
        const status = options.open && needs === "any" ? sideroStatus(refusal) : refusal.status;
        refuse(response, { status, message: refusal.message });
      }
      const fields = { route: path, server: caller?.server, from: request.socket.remoteAddress };
      log.debug({ ...fields, code: response.statusCode, ms: Math.round(timed() * 1000) }, "Answered a request");
    });
  }

  for (const form of forms) {
    route("GET", form.path, form.needs, async (caller, response, signal) => {
      const asked = (): { address: string; ring: KeyRing } => ({
        address: addressAskedAt(response.req),
        ring: options.ring(),
      });
      const render = (gathered: Gathered): Uint8Array => form.render(gathered, () => guestOf(gathered, asked()));
      const { config, patches } = await configFor(
        kube,
        caller,
        { ...options, open: options.open && form.needs === "any" },
        render,
        signal,
      );
      const { kind } = caller.credential;
      served.inc({ credential: kind });
      const what = form.needs === "any" ? "config" : (form.path.split("/").at(-1) ?? "");
      const detail = `Served ${config.length} bytes of ${what}, with ${patches} ${patches === 1 ? "patch" : "patches"}${shown[kind]}`;
      tell(caller, { step: Step.CONFIG_SERVED, detail });
      response.type("application/octet-stream").set("Content-Length", String(config.length)).end(config);
    });
  }

  route("POST", "/installed", "token", async (caller, response, signal) => {
    const allocation = await recordInstalled(kube, caller, signal);
    if (allocation !== undefined) {
      tell({ ...caller, allocation }, { step: Step.INSTALLED, detail: "The machine reported that it is installed" });
    }
    response.type("text/plain").send("This machine is marked installed.\n");
  });

  function noSuchRoute(response: Response): void {
    requests.inc({ route: "other", result: "UnknownRoute" });
    const known = "GET /configdata, /ignition or /nocloud/TOKEN/FILE, or POST /installed";
    refuse(response, new Refusal("UnknownRoute", `No such route. Use ${known}.`));
  }
  app.use((_, response) => noSuchRoute(response));
  // For a path that cannot be decoded. Express would log it, token and all, and knows this handler by its four parameters.
  app.use((_error: unknown, _request: Request, response: Response, _next: NextFunction) => noSuchRoute(response));
  return app;
}
