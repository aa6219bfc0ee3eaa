export { addFile, baseSystem } from "./base-system.ts";
export { buildInitramfs } from "./build.ts";
export { debianTree } from "./debian.ts";
export { licenceNotices, packageDirsOf } from "./notices.ts";
export { writeBootFiles } from "./output.ts";
