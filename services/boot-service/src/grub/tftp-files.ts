import { Step } from "@ingot/proto";
import { type Content, streamedFile } from "@ingot/tftp";
import { answerBoot } from "../answer/answer.ts";
import { findKernelFile } from "../answer/kernel-file.ts";
import { reportAnswer } from "../answer/report.ts";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import { limitApart } from "../rate-limit.ts";
import { answerConfig } from "./answer-config.ts";
import {
  bootstrapConfig,
  bootstrapName,
  failurePrefix,
  type GrubQuestion,
  parseQuestion,
  questionPrefix,
} from "./bootstrap.ts";
import { quoted } from "./kernel-config.ts";

/** How long a request waits for this replica's own download. Refused, GRUB asks what to boot again. */
const downloadWaitMs = 5000;

const failure =
  "GRUB could not start the kernel. With Secure Boot on, it must be signed with a key that the firmware or shim " +
  "trusts. Otherwise its download broke off. The machine's console says which.";

type Open = (name: string, address: string) => Buffer | Promise<Content | undefined> | undefined;

/** What GRUB reads by TFTP: its configs, and then the kernel and initrd. */
export function grubFiles(context: Context, store: AssetStore): Open {
  const bootstrap = Buffer.from(bootstrapConfig);
  const allows = limitApart(context.gate, { perKey: 100, total: 10_000 });
  const drop = (reason: string): void => context.metrics.drops.inc({ protocol: "grub", reason });

  function reply(name: string, address: string, configFor: (question: GrubQuestion) => string): Buffer | undefined {
    const question = parseQuestion(name);
    if (typeof question === "string") {
      drop("malformed");
      return undefined;
    }
    const { uuid, mac } = question.query;
    if (!allows(mac, `${address} ${uuid} ${mac}`)) {
      drop("rate-limited");
      return undefined;
    }
    return Buffer.from(configFor(question));
  }

  function answerTo(question: GrubQuestion): string {
    const { mac } = question.query;
    const { answer, config } = answerConfig(answerBoot(context, store, question.query), question);
    if (answer.target === "refused") drop(answer.reason);
    context.tries.note(mac, "grub-heard");
    reportAnswer(context, mac, { ...answer, detail: `${answer.detail} (through GRUB)` });
    return config;
  }

  function reportFailure({ query: { uuid, mac } }: GrubQuestion): string {
    const match = context.fleet.identify({ uuid, macs: mac ? [mac] : [] });
    const server = match.kind === "known" ? match.server.metadata.name : undefined;
    drop("kernel-not-started");
    context.publish({ step: Step.BOOT_REFUSED, mac, server, detail: failure, warning: true });
    return `echo ${quoted(`Ingot: ${failure}`)}\n`;
  }

  async function kernelFile(name: string, file: string): Promise<Content | undefined> {
    const found = await findKernelFile(context, store, { name, file, patience: AbortSignal.timeout(downloadWaitMs) });
    return found.state === "ready" ? streamedFile(found.path) : undefined;
  }

  return (name, address) => {
    if (name === bootstrapName) return bootstrap;
    if (name.startsWith(questionPrefix)) return reply(name, address, answerTo);
    if (name.startsWith(failurePrefix)) return reply(name, address, reportFailure);
    const [, environment, file] = /^env\/([^/]+)\/([^/]+)$/.exec(name) ?? [];
    return environment && file ? kernelFile(environment, file) : undefined;
  };
}
