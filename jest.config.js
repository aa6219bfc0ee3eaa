export default {
  testEnvironment: "node",
  roots: ["packages", "services", "e2e"],
  testMatch: ["**/*.test.ts"],
  // The lab needs root, and the other groups take minutes, so each has its own command.
  testPathIgnorePatterns: ["/node_modules/", "/dist/", "<rootDir>/e2e/(lab|install|sidero|racks|console)/"],
  modulePathIgnorePatterns: ["/dist/"],
  extensionsToTreatAsEsm: [".ts"],
  transform: {
    "\\.ts$": ["@swc/jest", { jsc: { parser: { syntax: "typescript" }, target: "es2022" } }],
  },
  // A ceiling for a hung test on a busy machine. Tests wait on conditions, so none takes this long.
  testTimeout: 120_000,
};
