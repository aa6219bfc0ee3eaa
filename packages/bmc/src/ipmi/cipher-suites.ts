export type CipherSuiteId = 3 | 17;

export interface CipherSuite {
  id: CipherSuiteId;
  /** The numbers of its authentication, integrity and confidentiality algorithms. */
  algorithms: readonly [number, number, number];
  hash: "sha1" | "sha256";
  digestLength: number;
  /** How much of a digest is kept as a packet's integrity code. */
  codeLength: number;
}

/** Best first. Both sign and encrypt (AES-128-CBC). Suite 0, which checks no password, is left out on purpose. */
export const cipherSuites: readonly CipherSuite[] = [
  { id: 17, algorithms: [3, 4, 1], hash: "sha256", digestLength: 32, codeLength: 16 },
  { id: 3, algorithms: [1, 1, 1], hash: "sha1", digestLength: 20, codeLength: 12 },
];

export function suiteWith(algorithms: readonly number[]): CipherSuite | undefined {
  return cipherSuites.find((suite) => suite.algorithms.every((algorithm, index) => algorithm === algorithms[index]));
}
