export type { StepReport } from "./event.ts";
export { openTimeline, type Timeline } from "./timeline.ts";
