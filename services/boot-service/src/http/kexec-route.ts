import { initrdName, kernelName } from "@ingot/lifecycle";
import { answerBoot } from "../answer/answer.ts";
import { parseBootQuery } from "../answer/query.ts";
import { reportAnswer } from "../answer/report.ts";
import { sealBoot } from "../answer/sealed-boot.ts";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import type { Route } from "./route.ts";
import { sendText } from "./send.ts";

/** What /ipxe would say, for an agent that starts its Environment itself. */
export function kexecRoute(context: Context, store: AssetStore): Route {
  return async ({ request, response, parameters, refuse }) => {
    const query = parseBootQuery(parameters);
    if (typeof query === "string") {
      refuse(400, "malformed", query);
      return;
    }
    const answer = answerBoot(context, store, { ...query, canSeal: true });
    if (answer.target !== "environment") {
      if (answer.target === "refused") refuse(answer.status, answer.reason, answer.detail);
      else refuse(409, "not-due", "This machine is not due to boot an Environment.");
      return;
    }
    const { name, hasInitrd, commandLine } = answer.kernel;
    const folder = `/env/${encodeURIComponent(name)}`;
    const boot = {
      kernel: `${folder}/${kernelName}`,
      initrd: hasInitrd ? `${folder}/${initrdName}` : undefined,
      commandLine,
    };
    const body = answer.attested ? await sealBoot(context, store, answer, boot) : boot;
    if (!body) {
      refuse(503, "asset-not-ready", "The Environment's files are still being fetched. Try again.");
      return;
    }
    sendText(response, 200, JSON.stringify(body));
    // Anybody can ask for a sealed answer. agent-api reports the boot when it opens one.
    if (request.method === "GET" && !answer.attested)
      reportAnswer(context, query.mac, { ...answer, detail: `${answer.detail}, for kexec` });
  };
}
