export { timeOf, type StepReport } from "./event.ts";
export { natsLoginFrom } from "./login.ts";
export { openTimeline, type Timeline } from "./timeline.ts";
