import type { IncomingMessage, ServerResponse } from "node:http";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import { type Answer, answerBoot } from "../answer/answer.ts";
import { parseBootQuery } from "../answer/query.ts";
import { RecentScripts, type Script } from "../answer/recent-scripts.ts";
import { reportAnswer } from "../answer/report.ts";
import { diskAnswers, kernelScript } from "../ipxe/scripts.ts";
import { RateLimit } from "../rate-limit.ts";
import type { Route } from "./route.ts";
import { sendText } from "./send.ts";

interface IpxeRoute {
  serve: Route;
  /** Answers a request that was answered a moment ago, if nothing has changed since. Otherwise it does nothing. */
  repeat: (request: IncomingMessage, response: ServerResponse) => boolean;
}

export function ipxeRoute(context: Context, store: AssetStore): IpxeRoute {
  // More than one process can answer: a refusal costs nearly as much, so the total only bounds what is counted.
  const limit = new RateLimit({ perKey: 100, total: 100_000 });
  const recent = new RecentScripts<Script & { address: string | undefined; limitKey: string }>(context, store);

  function report(mac: string, answer: Answer): void {
    context.tries.answered(mac);
    reportAnswer(context, mac, answer);
  }

  return {
    serve({ request, response, parameters, refuse }) {
      const query = parseBootQuery(parameters);
      if (typeof query === "string") {
        refuse(400, "malformed", query);
        return;
      }
      const address = request.socket.remoteAddress;
      const limitKey = `${address ?? ""} ${query.uuid} ${query.mac}`;
      if (!limit.allows(limitKey)) {
        response.setHeader("retry-after", 1);
        refuse(429, "rate-limited", "Too many requests. Try again in a second.");
        return;
      }

      const answer = answerBoot(context, store, query);
      if (answer.target === "refused") {
        refuse(answer.status, answer.reason, answer.detail);
      } else if (answer.target === "disk") {
        sendText(response, diskAnswers[answer.method].status, diskAnswers[answer.method].body);
      } else {
        const text = kernelScript(answer.kernel);
        recent.keep(request.url ?? "", { mac: query.mac, answer, text, address, limitKey });
        sendText(response, 200, text);
      }
      if (request.method !== "HEAD") report(query.mac, answer);
    },

    repeat(request, response) {
      const script = request.method === "GET" ? recent.get(request.url ?? "") : undefined;
      if (!script || script.address !== request.socket.remoteAddress || !limit.allows(script.limitKey)) return false;
      sendText(response, 200, script.text);
      report(script.mac, script.answer);
      return true;
    },
  };
}
