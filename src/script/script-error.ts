/** A script that cannot be read. The message says what was found, where, and how to mend it. */
export class ScriptError extends Error {
  override readonly name = "ScriptError";
  /** Where the fault is in the script's text, counted from 0. */
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}
