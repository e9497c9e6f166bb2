// What lists and maps lack in JavaScript.

/** How many of the indexes from 0 pass a test, by binary search. All that pass must come before all that fail. */
export function countPassing(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The same for the items of a sorted list. */
export function countLeading<Item>(list: ArrayLike<Item>, passes: (item: Item) => boolean): number {
  return countPassing(list.length, (index) => passes(list[index]));
}

/** Adds an item to the list that a map has for a key. */
export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** As `Map.groupBy`, which Node.js 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** A function that calls `compute` only once for each object. It does not keep the objects alive. */
export function oncePer<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** A function that calls `compute` only once for each key. If `compute` asks for the key that it works on, it gets `pending`. */
export function memo<Key, Value>(compute: (key: Key) => Value, pending?: Value): (key: Key) => Value {
  const known = new Map<Key, Value | undefined>();
  return (key) => {
    if (!known.has(key)) known.set(key, pending).set(key, compute(key));
    return known.get(key) as Value;
  };
}
