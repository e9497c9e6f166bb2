import { defineConfig } from "vitest/config";

// These checks install packages from the registry, so `npm test` leaves them out.
export default defineConfig({
  test: { include: ["test/package/*.check.ts"], testTimeout: 120_000, hookTimeout: 900_000, fileParallelism: false },
});
