// The line below the garden. The page loads this first, so it also shows why a game did not start.

const notice = document.getElementById("notice") as HTMLElement;

export function say(text: string, isTrouble = false): void {
  notice.textContent = text;
  notice.className = isTrouble ? "trouble" : "";
}

/** Runs something that may fail. If it does, the page says why, and the game goes on as it was. */
export function attempt(work: () => void): void {
  try {
    work();
  } catch (error) {
    say(String(error), true);
  }
}

addEventListener("error", ({ message }) => say(message, true));
import.meta.hot?.on("vite:error", ({ err }) => say(err.message, true));
