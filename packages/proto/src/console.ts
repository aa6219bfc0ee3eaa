export * from "./gen/ingot/console/v1/console_pb.ts";
export * from "./gen/ingot/console/v1/server_pb.ts";
export * from "./gen/ingot/console/v1/views_pb.ts";
