/** Maps `items` with an async function, so many at a time. */
export async function inBatches(items, width, work) {
  const results = [];
  const queue = items.entries();
  async function drain() {
    for (const [index, item] of queue) results[index] = await work(item);
  }
  await Promise.all(Array.from({ length: width }, drain));
  return results;
}
