import { expect, test } from "@jest/globals";
import { ailmentOf } from "./health.ts";

const seen = { observedGeneration: 2 };
const is = (type: string, status: string, more = {}) => ({ conditions: [{ type, status, ...more }] });

test.each([
  [
    "apps/v1 Deployment",
    {},
    { observedGeneration: 1, updatedReplicas: 1, availableReplicas: 1 },
    "has not been taken up by its controller",
  ],
  [
    "apps/v1 Deployment",
    { replicas: 2 },
    { ...seen, updatedReplicas: 2, availableReplicas: 1 },
    "has 1 of 2 pods available",
  ],
  [
    "apps/v1 Deployment",
    {},
    { ...seen, replicas: 2, updatedReplicas: 1, availableReplicas: 1 },
    "has 1 of 2 pods up to date",
  ],
  ["apps/v1 Deployment", { replicas: 0 }, seen, undefined],
  ["apps/v1 DaemonSet", {}, { ...seen, desiredNumberScheduled: 0 }, undefined],
  [
    "apps/v1 DaemonSet",
    {},
    { ...seen, desiredNumberScheduled: 3, updatedNumberScheduled: 1, numberAvailable: 3 },
    "has 1 of 3 pods up to date",
  ],
  [
    "apps/v1 DaemonSet",
    { updateStrategy: { type: "OnDelete" } },
    { ...seen, desiredNumberScheduled: 3, numberAvailable: 3 },
    undefined,
  ],
  [
    "apps/v1 StatefulSet",
    { replicas: 3, updateStrategy: { rollingUpdate: { partition: 2 } } },
    { ...seen, updatedReplicas: 1, availableReplicas: 3 },
    undefined,
  ],
  ["batch/v1 Job", {}, is("Failed", "True", { reason: "BackoffLimitExceeded" }), "has failed: BackoffLimitExceeded"],
  ["batch/v1 Job", {}, {}, "is not Complete"],
  ["v1 Pod", {}, { phase: "Succeeded" }, undefined],
  ["v1 PersistentVolumeClaim", {}, { phase: "Pending" }, undefined],
  ["apiregistration.k8s.io/v1 APIService", {}, is("Available", "False"), "is not Available"],
  ["a.example/v1 Issuer", {}, is("Ready", "False", { message: "No key" }), "is not Ready: No key"],
  [
    "a.example/v1 Issuer",
    {},
    { ...is("Ready", "True"), observedGeneration: 1 },
    "has not been taken up by its controller",
  ],
  ["a.example/v1 Deployment", null, { conditions: "fine" }, undefined],
  ["a.example/v1 Pool", {}, { conditions: [null] }, undefined],
])("%s with %j and %j: %s", (type, spec, status, why) => {
  const [apiVersion, kind] = type.split(" ");
  expect(ailmentOf({ apiVersion, kind, metadata: { name: "a", generation: 2 }, spec, status })?.why).toBe(why);
});
