import { useLayoutEffect, useReducer } from "preact/hooks";

/** State that components draw. However often it changes, they are drawn once a frame. */
export class Watched {
  readonly listeners = new Set<() => void>();
  private isDue = false;

  changed(): void {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      for (const listener of this.listeners) listener();
    });
  }
}

/** Draws the calling component again whenever `watched` changes. */
export function useWatched(watched: Watched): void {
  const [, redraw] = useReducer((count: number, _: undefined) => count + 1, 0);
  useLayoutEffect(() => {
    const listener = () => redraw(undefined);
    watched.listeners.add(listener);
    return () => void watched.listeners.delete(listener);
  }, [watched]);
}
