import base from "../../jest.config.js";

export default { ...base, rootDir: "../..", roots: ["e2e/console"], testPathIgnorePatterns: ["/node_modules/"] };
