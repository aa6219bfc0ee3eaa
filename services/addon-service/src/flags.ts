import { flag, type FlagValues } from "@ingot/service";

export const flags = {
  helm: flag.string({ description: "The helm program: a path, or a name on PATH.", default: "helm" }),
  kustomize: flag.string({ description: "The kustomize program: a path, or a name on PATH.", default: "kustomize" }),
  renderTimeout: flag.duration({ description: "How long one run of either may take.", default: "60s", min: "1ms" }),
  policyTimeout: flag.duration({
    description: "How long one policy may take over one bundle.",
    default: "5s",
    min: "10ms",
  }),
  sourceControllerAddress: flag.hostPort({
    description: "Where Flux's artifacts are downloaded, in place of the host in their URLs.",
  }),
  resyncInterval: flag.duration({
    description: "How often each cluster is asked even though its watches report nothing.",
    default: "10m",
    min: "1s",
  }),
};

export type Settings = FlagValues<typeof flags>;
