export { fetchTftp, probeTftpSize, type TftpFetch } from "./client.ts";
export { TftpError } from "./codec.ts";
export { type Content, streamedFile } from "./content.ts";
export { TftpServer } from "./server.ts";
