import { useLayoutEffect, useState } from "preact/hooks";
import { ignore } from "./answers.ts";

/** The last answer to a question, which is asked again whenever `about` changes. With no question there is none. */
export function useAnswer<T>(ask: () => Promise<T> | undefined, about: readonly unknown[]): T | undefined {
  const [answer, setAnswer] = useState<T>();
  useLayoutEffect(() => {
    let isCurrent = true;
    const asked = ask();
    if (asked === undefined) setAnswer(undefined);
    asked?.then((fresh) => isCurrent && setAnswer(fresh), ignore);
    return () => {
      isCurrent = false;
    };
  }, about);
  return answer;
}
