import { randomInt } from "node:crypto";

// The two symbols are ones that every vendor takes and no shell minds.
const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
const required = [/^[a-z]/i, /[A-Z]/, /[a-z]/, /\d/, /[_-]/];
const runs = "abcdefghijklmnopqrstuvwxyz 01234567890 qwertyuiop asdfghjkl zxcvbnm";

/** Whether two neighbours repeat, or follow each other in the alphabet or on a keyboard. */
function hasRun(password: string): boolean {
  const text = password.toLowerCase();
  for (let index = 1; index < text.length; index++) {
    const [left, right] = [text.charAt(index - 1), text.charAt(index)];
    if (left === right || runs.includes(left + right) || runs.includes(right + left)) return true;
  }
  return false;
}

/**
 * Sixteen characters, since some BMCs silently cut longer ones. It meets the strictest of vendors' rules together:
 * a letter first, all four kinds of character, and no repeats or runs.
 */
export function randomPassword(): string {
  for (;;) {
    const password = Array.from({ length: 16 }, () => alphabet.charAt(randomInt(alphabet.length))).join("");
    if (required.every((rule) => rule.test(password)) && !hasRun(password)) return password;
  }
}
