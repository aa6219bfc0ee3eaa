import { createServer } from "node:http";

// The peer: the least that node:http can do for a request.
createServer((_, response) => response.end("#!ipxe\nexit\n")).listen(Number(process.argv[2]), "127.0.0.1", 4096);
