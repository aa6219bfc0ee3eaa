import { type ReactNode, useSyncExternalStore } from "react";

const second = (): number => Math.floor(Date.now() / 1000) * 1000;

function everySecond(listener: () => void): () => void {
  const timer = setInterval(listener, 1000);
  return () => clearInterval(timer);
}

export const useNow = (): number => useSyncExternalStore(everySecond, second);

const units = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
] as const;

function ageOf(time: string): string {
  const seconds = Math.max((Date.now() - Date.parse(time)) / 1000, 0);
  const [unit, size] = units.find(([, size]) => seconds >= size) ?? units[3];
  return `${Math.floor(seconds / size)}${unit}`;
}

/** "5m", with the moment itself on hover. */
export function Age({ time, suffix = "" }: { time: string; suffix?: string }): ReactNode {
  const age = useSyncExternalStore(everySecond, () => time && ageOf(time));
  return (
    time && (
      <time dateTime={time} title={new Date(time).toLocaleString()}>
        {age}
        {suffix}
      </time>
    )
  );
}

export const clockTime = (time: string): string => new Date(time).toLocaleTimeString("en-GB");
