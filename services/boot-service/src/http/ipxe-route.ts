import { Step } from "@ingot/proto";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import { answerBoot } from "../ipxe/answer.ts";
import { parseBootQuery } from "../ipxe/query.ts";
import { RateLimit } from "../rate-limit.ts";
import type { Route } from "./route.ts";
import { sendText } from "./send.ts";

const steps = {
  agent: Step.BOOTING_AGENT,
  environment: Step.BOOTING_ENVIRONMENT,
  disk: Step.BOOTING_DISK,
  refused: Step.BOOT_REFUSED,
};

export function ipxeRoute(context: Context, store: AssetStore): Route {
  const limit = new RateLimit({ perKey: 100, total: 10_000 });
  return ({ request, response, parameters, refuse }) => {
    const query = parseBootQuery(parameters);
    if (typeof query === "string") {
      refuse(400, "malformed", query);
      return;
    }
    if (!limit.allows(`${request.socket.remoteAddress ?? ""} ${query.uuid} ${query.mac}`)) {
      response.setHeader("retry-after", 1);
      refuse(429, "rate-limited", "Too many requests. Try again in a second.");
      return;
    }

    const answer = answerBoot(context, store, query);
    const { target, server, detail } = answer;
    if (answer.target === "refused") refuse(answer.status, answer.reason, detail);
    else sendText(response, answer.status, answer.body);

    if (request.method === "HEAD") return;
    if (context.offers.close(query.mac)) context.metrics.offers.inc({ outcome: "fetched" });
    context.metrics.decisions.inc({ target });
    context.log.debug({ mac: query.mac, server, target, detail }, "Answered /ipxe");
    const allocation = answer.target === "refused" ? undefined : answer.allocation;
    context.publish({ step: steps[target], mac: query.mac, server, detail, allocation, warning: target === "refused" });
  };
}
