import base from "../../jest.config.js";

export default { ...base, rootDir: "../..", roots: ["e2e/racks"], testPathIgnorePatterns: ["/node_modules/"] };
