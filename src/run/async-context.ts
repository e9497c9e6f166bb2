type InContext = <Result>(work: () => Result) => Result;

/**
 * Gives a function that does its work in the present `AsyncLocalStorage` contexts, on platforms that have them.
 * A shared timer, or another request's wake, would otherwise lend a tree its own.
 */
export function keepContext(): InContext {
  const hooks = globalThis.process?.getBuiltinModule?.("node:async_hooks");
  if (hooks === undefined) return (work) => work();
  const resource = new hooks.AsyncResource("tickwood");
  return (work) => resource.runInAsyncScope(work);
}
