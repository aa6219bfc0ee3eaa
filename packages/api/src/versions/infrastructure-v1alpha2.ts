import { z } from "zod";
import * as stored from "../schemas/cluster-api.ts";
import { text } from "../schemas/common.ts";
import { changeAt, listOf, recordOf, sameFlat, withFields, type Json } from "./json.ts";
import type { OlderVersion } from "./older-version.ts";

const version = { name: "v1alpha2", columns: false };

const apiEndpoints = z.array(stored.metalClusterSpec.shape.controlPlaneEndpoint.unwrap()).optional();
const firstEndpoint = (part: unknown): unknown => listOf(recordOf(part).apiEndpoints)[0];

function withEndpoints(object: Json, list: unknown[] | undefined): Json {
  const set = (part: Json): Json => withFields(part, { apiEndpoints: list });
  return changeAt(changeAt(object, "spec", set), "status", set);
}

export const metalClusterV1alpha2: OlderVersion = {
  ...version,
  spec: z.object({ apiEndpoints: apiEndpoints.describe("The first is stored as controlPlaneEndpoint.") }).default({}),
  status: stored.metalClusterStatus
    .pick({ ready: true })
    .extend({ apiEndpoints: apiEndpoints.describe("The same. It counts only if the spec has none.") }),
  down(object) {
    const endpoint = recordOf(object.spec).controlPlaneEndpoint;
    return withEndpoints(object, endpoint ? [endpoint] : undefined);
  },
  up(both) {
    // A status that only mirrors the endpoint must not undo its removal from the spec.
    const inStatus = firstEndpoint(both.status);
    const mirrors = sameFlat(inStatus, recordOf(both.spec).controlPlaneEndpoint);
    const controlPlaneEndpoint = firstEndpoint(both.spec) ?? (mirrors ? undefined : inStatus);
    const object = withEndpoints(both, undefined);
    if (!object.spec && !controlPlaneEndpoint) return object;
    return { ...object, spec: withFields(object.spec, { controlPlaneEndpoint }) };
  },
};

const machineSpec = stored.metalMachineSpec.pick({ providerID: true, serverRef: true });

export const metalMachineV1alpha2: OlderVersion = {
  ...version,
  spec: machineSpec.default({}),
  status: z.object({
    ready: z.boolean().describe("True once a server has been handed to it."),
    errorReason: text("Stored as failureReason."),
    errorMessage: text("Stored as failureMessage."),
  }),
  down: (object) =>
    changeAt(object, "status", ({ failureReason, failureMessage, ...status }) =>
      withFields(status, {
        errorReason: failureReason,
        errorMessage: failureMessage,
        // Only this version requires `ready`. `readyUnset` is in neither schema, and is carried.
        ...(status.ready === undefined && { ready: false, readyUnset: true }),
      }),
    ),
  up: (both) =>
    changeAt(both, "status", ({ errorReason, errorMessage, readyUnset, ...status }) =>
      withFields(status, {
        failureReason: errorReason,
        failureMessage: errorMessage,
        ...(readyUnset === true && status.ready === false && { ready: undefined }),
      }),
    ),
};

export const metalMachineTemplateV1alpha2: OlderVersion = {
  ...version,
  spec: z
    .object({
      template: z
        .object({ spec: machineSpec.describe("The spec of each MetalMachine.") })
        .describe("What Cluster API makes MetalMachines from."),
    })
    .optional(),
  status: z.object({}),
};
