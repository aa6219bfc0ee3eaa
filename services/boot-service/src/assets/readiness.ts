import type { Environment } from "@ingot/api";
import { isAgentName, kernelArgsFault, withoutLogin } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import { linkArgs } from "../answer/link-args.ts";
import { type Asset, assetsOf, type AssetState } from "./asset.ts";

type Condition = NonNullable<NonNullable<Environment["status"]>["conditions"]>[number];
type StateOf = (asset: Asset) => AssetState;
type Surroundings = Pick<Context, "addresses" | "link">;

/** Stands for any machine: a Server is named after a UUID. */
const anyRecipient = { server: "u".repeat(36), allocation: "" };

/** What is wrong with the Environment itself, whatever becomes of its downloads. */
function faultOf(environment: Environment, context: Surroundings): AssetState | undefined {
  const failed = (reason: string, message: string): AssetState => ({ state: "failed", reason, message });
  const { kernel } = assetsOf(environment);
  if (isAgentName(environment.metadata.name)) {
    return failed("ReservedName", "This name belongs to the built-in agent. Give the Environment another.");
  }
  if (!kernel) return failed("NoKernel", "There is nothing to boot. Set spec.kernel.url.");
  const fault = kernelArgsFault(environment, context.addresses.metadata, linkArgs(context, anyRecipient));
  return fault ? failed("InvalidKernelArgs", fault) : undefined;
}

/** One condition per file, the kernel's first, as this replica sees them. */
export function conditionsOf(environment: Environment, stateOf: StateOf, context: Surroundings): Condition[] {
  const { kernel = { url: "", sha512: "" }, initrd } = assetsOf(environment);
  const kernelCondition = conditionOf(kernel, faultOf(environment, context) ?? stateOf(kernel));
  if (!initrd || isAgentName(environment.metadata.name)) return [kernelCondition];
  return [kernelCondition, conditionOf(initrd, stateOf(initrd))];
}

function conditionOf({ url, sha512 }: Asset, state: AssetState): Condition {
  const about = { type: "Ready", ...(url && { url: withoutLogin(url) }), ...(sha512 && { sha512 }) };
  switch (state.state) {
    case "ready":
      return { ...about, status: "True" };
    case "fetching":
      return { ...about, status: "False", reason: "Fetching", message: "The file is being fetched." };
    case "failed":
      return { ...about, status: "False", reason: state.reason, message: state.message };
  }
}

/** A new leader that is still fetching a file knows less about it than the status does, so it leaves that alone. */
export function conditionsToWrite(seen: Condition[], written: Condition[] = []): Condition[] {
  return seen.map((condition, index) => {
    const old = written[index];
    const sameFile = old !== undefined && old.url === condition.url && old.sha512 === condition.sha512;
    return condition.reason === "Fetching" && sameFile && old.status === "True" ? old : condition;
  });
}
