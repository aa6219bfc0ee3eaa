import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import { answerBoot } from "../answer/answer.ts";
import { parseBootQuery } from "../answer/query.ts";
import { reportAnswer } from "../answer/report.ts";
import { diskAnswers, kernelScript } from "../ipxe/scripts.ts";
import { RateLimit } from "../rate-limit.ts";
import type { Route } from "./route.ts";
import { sendText } from "./send.ts";
import { sharedTurn } from "./shared-turn.ts";

export function ipxeRoute(context: Context, store: AssetStore): Route {
  // A refusal costs nearly as much as an answer, so the total only bounds the machines that are counted.
  const limit = new RateLimit({ perKey: 100, total: 100_000 });
  const allRead = sharedTurn();
  return async ({ request, response, parameters, refuse }) => {
    await allRead();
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
    // The others of this turn are decided before any is sent.
    await Promise.resolve();
    if (answer.target === "refused") refuse(answer.status, answer.reason, answer.detail);
    else if (answer.target === "disk")
      sendText(response, diskAnswers[answer.method].status, diskAnswers[answer.method].body);
    else sendText(response, 200, kernelScript(answer.kernel));

    if (request.method === "HEAD") return;
    context.tries.answered(query.mac);
    reportAnswer(context, query.mac, answer);
  };
}
