import base from "../../jest.config.js";

export default { ...base, rootDir: "../..", roots: ["e2e/sidero"], testPathIgnorePatterns: ["/node_modules/"] };
