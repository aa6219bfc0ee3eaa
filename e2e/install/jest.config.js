import base from "../../jest.config.js";

export default {
  ...base,
  rootDir: "../..",
  roots: ["e2e/install"],
  testPathIgnorePatterns: ["/node_modules/"],
  // A ceiling for a machine whose npm and pnpm have downloaded nothing yet.
  testTimeout: 15 * 60_000,
};
