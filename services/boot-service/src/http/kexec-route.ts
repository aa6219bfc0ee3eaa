import { initrdName, kernelName } from "@ingot/lifecycle";
import { answerBoot } from "../answer/answer.ts";
import { parseBootQuery } from "../answer/query.ts";
import { reportAnswer } from "../answer/report.ts";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import type { Route } from "./route.ts";
import { sendText } from "./send.ts";

/** What /ipxe would say, for a warm agent that starts its Environment itself. */
export function kexecRoute(context: Context, store: AssetStore): Route {
  return ({ request, response, parameters, refuse }) => {
    const query = parseBootQuery(parameters);
    if (typeof query === "string") {
      refuse(400, "malformed", query);
      return;
    }
    const answer = answerBoot(context, store, query);
    if (answer.target === "refused") {
      refuse(answer.status, answer.reason, answer.detail);
    } else if (answer.target === "environment") {
      const { name, hasInitrd, commandLine } = answer.kernel;
      const folder = `/env/${encodeURIComponent(name)}`;
      const initrd = hasInitrd ? `${folder}/${initrdName}` : undefined;
      sendText(response, 200, JSON.stringify({ kernel: `${folder}/${kernelName}`, initrd, commandLine }));
      if (request.method === "GET")
        reportAnswer(context, query.mac, { ...answer, detail: `${answer.detail}, for kexec` });
    } else {
      refuse(409, "not-due", "This machine is not due to boot an Environment.");
    }
  };
}
