import { type ReactNode, useState } from "react";

interface Props<T> {
  label: string;
  rows: readonly T[];
  /** Each heading, and its cell. */
  columns: Record<string, (row: T) => ReactNode>;
  keyOf?: (row: T) => string;
}

const pageSize = 100;

/** How many of a long list to draw, and the button that asks for more. */
export function usePaged<T>(all: readonly T[]): [shown: T[], more: ReactNode] {
  const [count, setCount] = useState(pageSize);
  const left = all.length - count;
  return [
    all.slice(0, count),
    left > 0 && (
      <button key="more" type="button" className="more" onClick={() => setCount(count + pageSize)}>
        Show more ({left.toLocaleString("en")} left)
      </button>
    ),
  ];
}

export function Table<T>({ label, rows, columns, keyOf }: Props<T>): ReactNode {
  const [shown, more] = usePaged(rows);
  return (
    <>
      <div className="sheet" role="region" aria-label={label} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {Object.keys(columns).map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, index) => (
              <tr key={keyOf?.(row) ?? index}>
                {Object.entries(columns).map(([name, cell]) => (
                  <td key={name}>{cell(row)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {more}
    </>
  );
}
