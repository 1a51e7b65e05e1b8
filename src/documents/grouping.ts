/** An item may have several keys. */
export function groupBy<T, K>(items: Iterable<T>, keysOf: (item: T) => Iterable<K>): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) for (const key of keysOf(item)) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return groups;
}

/** The value with the greatest total weight. */
export function commonest<T, V>(
  items: Iterable<T>,
  value: (item: T) => V,
  weight = (_: T): number => 1,
): V | undefined {
  const totals = new Map<V, number>();
  let best: V | undefined;
  let bestTotal = 0;
  for (const item of items) {
    const key = value(item);
    const total = (totals.get(key) ?? 0) + weight(item);
    totals.set(key, total);
    if (total > bestTotal) [best, bestTotal] = [key, total];
  }
  return best;
}
