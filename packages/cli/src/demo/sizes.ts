/** With more machines than this, the demo shows a summary, and spares no memory. */
export const mostInTable = 100;

/** How many machines are on their way at a time. This keeps the services busy, and more would only wait. */
export const mostAtOnce = 250;

export const counted = (count: number): string => count.toLocaleString("en-US");
