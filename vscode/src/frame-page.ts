/** A webview that says which pages stand around it, and then frames the URL that it is sent. */
export function framePage(nonce: string): string {
  return `<!doctype html>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; frame-src http: https:; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'">
<style nonce="${nonce}">
  iframe { position: fixed; inset: 0; width: 100%; height: 100%; border: 0; }
</style>
<p>Starting the tree editor…</p>
<iframe title="Tree editor" allow="clipboard-read; clipboard-write" hidden></iframe>
<script nonce="${nonce}">
  const frame = document.querySelector("iframe");
  addEventListener("message", ({ origin, source, data }) => {
    if (origin !== window.origin || source === frame.contentWindow || typeof data !== "string") return;
    document.querySelector("p").hidden = true;
    frame.hidden = false;
    frame.src = data;
  });
  addEventListener("focus", () => frame.focus());
  frame.addEventListener("load", () => document.hasFocus() && frame.focus());
  const outermost = new URLSearchParams(location.search).get("parentOrigin") ?? [];
  acquireVsCodeApi().postMessage([...new Set([window.origin, ...(location.ancestorOrigins ?? [])].concat(outermost))]);
</script>`;
}
