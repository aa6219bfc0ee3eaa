export { fetchTftp, probeTftpSize, type TftpFetch } from "./client.ts";
export { TftpError } from "./codec.ts";
export { TftpServer } from "./server.ts";
