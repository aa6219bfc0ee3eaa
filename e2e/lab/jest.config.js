import base from "../../jest.config.js";

export default {
  ...base,
  rootDir: "../..",
  roots: ["e2e/lab"],
  testPathIgnorePatterns: ["/node_modules/"],
  // Above the ceiling of the lab's own waits, which say what they were waiting for.
  testTimeout: 30 * 60_000,
};
