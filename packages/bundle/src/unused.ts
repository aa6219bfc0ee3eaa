import type { Plugin } from "esbuild";

const refusal = JSON.stringify(
  "Ingot is bundled without the HTTP client of @kubernetes/client-node. Make the request through @ingot/kube.",
);

/**
 * Leaves out what libraries load and Ingot never runs. Every process would otherwise hold its source for good.
 * If a new release of one lays its files out differently, the bundle only grows again, or the build fails.
 */
export const withoutUnused: Plugin = {
  name: "without-unused",
  setup(build) {
    // Of zod's fifty languages, messages are in one.
    build.onLoad({ filter: /node_modules\/zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
    // The Kubernetes library only reads kubeconfigs for us. Its index of generated clients is needed for two names.
    build.onLoad({ filter: /@kubernetes\/client-node\/dist\/gen\/index\.js$/ }, () => ({
      contents:
        'export { createConfiguration } from "./configuration.js"; export { ServerConfiguration } from "./servers.js";',
    }));
    build.onResolve({ filter: /^undici$/ }, ({ path, importer }) =>
      importer.includes("/@kubernetes/client-node/") ? { path, namespace: "unused" } : undefined,
    );
    build.onLoad({ filter: /^undici$/, namespace: "unused" }, () => ({
      contents: `function refuse() { throw new Error(${refusal}); }
        export { refuse as Agent, refuse as ProxyAgent, refuse as FormData, refuse as fetch };`,
    }));
  },
};
