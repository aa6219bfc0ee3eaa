export { type Cluster, startCluster } from "./cluster.ts";
export { serveEnvironment } from "./environments.ts";
export { type FloatingAddress, floatAddress } from "./floating-address.ts";
export { type Claim, Hall } from "./hall.ts";
export { supportImage } from "./images.ts";
export { confinementOf, isReady, natsAnswer, servedPin } from "./inspect.ts";
export { type Load, underLoad } from "./load.ts";
export { packageChart, type Pod, type Release } from "./release.ts";
