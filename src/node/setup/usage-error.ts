/** Bad input. Its message alone says all that the user needs. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}
