import type { Environment } from "@ingot/api";
import type { Link } from "@ingot/fleet";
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
function findFault(environment: Environment, context: Surroundings): AssetState | undefined {
  const failed = (reason: string, message: string): AssetState => ({ state: "failed", reason, message });
  const { kernel } = assetsOf(environment);
  if (isAgentName(environment.metadata.name)) {
    return failed("ReservedName", "This name belongs to the built-in agent. Give the Environment another.");
  }
  if (!kernel) return failed("NoKernel", "There is nothing to boot. Set spec.kernel.url.");
  const fault = kernelArgsFault(environment, context.addresses.metadata, linkArgs(context, anyRecipient));
  return fault ? failed("InvalidKernelArgs", fault) : undefined;
}

/** A cache holds a new object for each version of an Environment, and so does the watch on SideroLink's Secret. */
const faults = new WeakMap<Environment, { link: Link | undefined; fault: AssetState | undefined }>();

function faultOf(environment: Environment, context: Surroundings): AssetState | undefined {
  const link = context.link?.current();
  let found = faults.get(environment);
  if (!found || found.link !== link)
    faults.set(environment, (found = { link, fault: findFault(environment, context) }));
  return found.fault;
}

/** Why no machine can boot the Environment now. A file that this replica is still fetching will do if another has it. */
export function unreadyReason(environment: Environment, stateOf: StateOf, context: Surroundings): string | undefined {
  const { kernel, initrd } = assetsOf(environment);
  const isHere = (asset: Asset | undefined): boolean => !asset || stateOf(asset).state === "ready";
  if (!faultOf(environment, context) && isHere(kernel) && isHere(initrd)) return undefined;
  const seen = conditionsOf(environment, stateOf, context);
  return conditionsToWrite(seen, environment.status?.conditions).find(({ reason }) => reason)?.reason;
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
