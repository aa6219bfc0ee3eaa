export { compileExpression, type Expression, type Verdict } from "./compile.ts";
export type { Subject } from "./view.ts";
