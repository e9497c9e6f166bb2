import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** Reports an element's size at once, and whenever it changes. */
export function useSize(ref: RefObject<HTMLElement | null>, onSize: (width: number, height: number) => void): void {
  useLayoutEffect(() => {
    const element = ref.current as HTMLElement;
    const observer = new ResizeObserver(() => onSize(element.clientWidth, element.clientHeight));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
}
