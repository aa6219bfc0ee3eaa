packages:
  - services/*
  - packages/*
  - e2e

# Each ships its binary in a platform package, so none needs its install script.
allowBuilds:
  "@bufbuild/buf": false
  "@parcel/watcher": false
  "@swc/core": false
  esbuild: false
  koffi: false
  unrs-resolver: false

verifyDepsBeforeRun: false

catalog:
  "@bufbuild/protobuf": 2.17.0
  "@bufbuild/protoc-gen-es": 2.17.0
  "@bufbuild/re2": 0.6.2
  "@conda-org/rattler": 0.3.5
  "@connectrpc/connect": 2.3.2
  "@connectrpc/connect-node": 2.3.2
  "@connectrpc/connect-web": 2.3.2
  "@kubernetes/client-node": 2.0.2
  "@marcbachmann/cel-js": 8.0.0
  "@peculiar/x509": 3.1.0
  "@tanstack/react-virtual": 3.15.7
  "@types/express": 5.0.6
  "@types/pg": 8.23.1
  "@types/react": 19.3.4
  "@types/react-dom": 19.3.0
  "@types/unbzip2-stream": 1.4.3
  "@types/ws": 8.18.2
  "@xterm/addon-fit": 0.11.0
  "@xterm/xterm": 6.0.0
  ajv: 8.21.0
  ajv-formats: 3.0.1
  axe-core: 4.14.1
  commander: 15.1.0
  csv-parse: 7.0.3
  dhcp: 0.2.20
  express: 5.3.0
  fflate: 0.8.4
  ipaddr.js: 2.5.0
  koffi: 3.3.6
  lru-cache: 11.6.8
  mysql2: 3.27.0
  nats: 2.29.3
  pg: 8.23.1
  pino: 10.4.0
  playwright-core: 1.66.1
  prom-client: 15.1.3
  react: 19.3.1
  react-dom: 19.3.1
  reflect-metadata: 0.2.2
  tar-stream: 3.3.0
  tftp2: 0.0.1
  unbzip2-stream: 1.4.3
  vite: 8.4.6
  wasmoon: 1.16.0
  wouter: 3.13.0
  ws: 8.23.4
  xz-decompress: 0.2.3
  yaml: 2.9.1
  zod: 4.6.7
