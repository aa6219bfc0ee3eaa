export { timeOf, type StepReport } from "./event.ts";
export { natsLoginFrom } from "./login.ts";
export { probeNats } from "./probe.ts";
export { openTimeline, type Timeline } from "./timeline.ts";
