const tests = "\\.(test|fixture)\\.ts$|/testing/";
const npm = (name) => `node_modules/${name}/`;

const forbid = (name, comment, from, to) => ({ name, comment, severity: "error", from, to });

export default {
  forbidden: [
    forbid("no-cycles", "A cycle hides which module stands on which.", {}, { circular: true }),
    forbid("resolvable", "Every import names something that exists.", {}, { couldNotResolve: true }),
    forbid(
      "services-stand-alone",
      "Services share code through packages, and meet only in Kubernetes and NATS.",
      { path: "^services/([^/]+)/" },
      { path: "^services/", pathNot: "^services/$1/" },
    ),
    forbid(
      "nothing-imports-a-service",
      "A service is a process. The lab does call the builder of the agent's initramfs.",
      { path: "^(packages|e2e)/" },
      { path: "^services/", pathNot: "^services/agent/src/initramfs/" },
    ),
    forbid(
      "protocols-know-no-kubernetes",
      "A protocol package serves a simulator or an agent as well as a service.",
      {
        path: "^packages/(agent-core|bmc|datastore|dhcp|disk-image|pki|proto|simulator|smbios|tftp|tpm)/",
        pathNot: tests,
      },
      { path: ["^packages/(api|fleet|kube|lifecycle|service)/", npm("@kubernetes")] },
    ),
    forbid(
      "lifecycle-does-no-io",
      "The rules are pure: they may use the kinds, expressions, zod and a hash.",
      { path: "^packages/lifecycle/", pathNot: tests },
      { pathNot: ["^packages/(lifecycle|expression|api)/", npm("zod"), "^(node:)?(crypto|util)$"] },
    ),
    forbid(
      "only-events-imports-nats",
      "So that a change of client stays in one package.",
      { pathNot: "^packages/events/" },
      { path: npm("nats") },
    ),
    forbid(
      "services-know-no-simulator",
      "What the tests exercise must be what runs in production.",
      { path: "^services/", pathNot: [tests, "^services/agent/src/initramfs/"] },
      { path: "^packages/(local-cluster|simulator|stack)/" },
    ),
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: { path: "^(packages|services)/[^/]+/dist/" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "require", "node", "default"] },
  },
};
