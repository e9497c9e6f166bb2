import { getHeapSpaceStatistics } from "node:v8";

const youngBytes = () => getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space").space_used_size;

/** What `play` allocates for each tick, once it is warm. Node.js must run with `--expose-gc`. */
export function bytesPerTick(play) {
  const grownBy = (count) => {
    globalThis.gc();
    const before = youngBytes();
    play(count);
    return youngBytes() - before;
  };
  return Math.max(0, Math.round((grownBy(2000) - grownBy(1000)) / 1000));
}
