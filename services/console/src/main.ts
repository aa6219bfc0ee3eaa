import { createServer } from "node:http";
import { createService, httpServer } from "@ingot/service";
import { flags } from "./flags.ts";

const service = await createService({
  name: "console",
  description: "The web console: shows the fleet to each person, as far as their own RBAC allows.",
  flags,
});
const { bindAddress: host, port } = service.flags;

await service.run([
  httpServer({ name: "the console", server: createServer((_, response) => response.end()), host, port }),
]);
