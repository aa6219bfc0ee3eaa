import { defineConfig } from "vite";

export default defineConfig({
  logLevel: "warn",
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    // The content security policy allows no data URL.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.txt" },
  },
});
