/** Gives a function from an offset in `text` to its line, counted from 1. */
export function lineFinder(text: string): (offset: number) => number {
  // Most questions come in order, so each goes on from the last.
  let [at, line] = [0, 1];
  return (offset) => {
    for (; at < offset; at++) if (text.charCodeAt(at) === 10) line++;
    for (; at > offset; at--) if (text.charCodeAt(at - 1) === 10) line--;
    return line;
  };
}
