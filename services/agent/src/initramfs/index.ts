export { addFile, baseSystem } from "./base-system.ts";
export { buildInitramfs } from "./build.ts";
export { debianTree } from "./debian.ts";
export { writeBootFiles } from "./output.ts";
