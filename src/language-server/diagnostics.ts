import { setImmediate } from "node:timers/promises";
import { type Connection, type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import type { Finding } from "../language/language.ts";
import type { Documents } from "./documents.ts";
import type { Projects } from "./projects.ts";
import { Text } from "./texts.ts";

export function diagnosticOf(text: Text, finding: Finding): Diagnostic {
  const { severity, code, message } = finding;
  const level = severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning;
  return { range: text.rangeOf(finding), severity: level, code, source: "tickwood", message };
}

/** Keystrokes that are already on their way are read in this time, and checked as one. */
const PAUSE_MS = 1;

/** Keeps the client's diagnostics of every open tree file up to date. */
export class Diagnostics {
  private readonly connection: Connection;
  private readonly documents: Documents;
  private readonly projects: Projects;
  private readonly onIdle: () => Promise<void>;
  /** What the client has, by URI. */
  private readonly sent = new Map<string, string>();
  private readonly changed = new Set<string>();
  private readonly timer = setTimeout(() => this.checkAll(), PAUSE_MS);
  private round = 0;

  constructor(connection: Connection, documents: Documents, projects: Projects, onIdle: () => Promise<void>) {
    this.connection = connection;
    this.documents = documents;
    this.projects = projects;
    this.onIdle = onIdle;
  }

  /** Checks the open files again, first the one that changed. A project only works on those that it affects. */
  update(changed?: string): void {
    if (changed !== undefined) this.changed.add(changed);
    this.round++;
    this.timer.refresh();
  }

  private async checkAll(): Promise<void> {
    const { round } = this;
    for (const uri of new Set([...this.changed, ...this.documents.keys()])) {
      await this.check(uri).catch((error) => this.connection.console.error(`${uri}: ${error.stack}`));
      await setImmediate();
      if (round !== this.round) return;
    }
    await this.onIdle();
  }

  private async check(uri: string): Promise<void> {
    const found = await this.projects.find(uri);
    const isChanged = this.changed.delete(uri);
    if (found === undefined) {
      if (this.sent.delete(uri)) await this.connection.sendDiagnostics({ uri, diagnostics: [] });
      return;
    }
    const { document, path, project } = found;
    const text = new Text(document);
    const diagnostics = project.findings(path).map((finding) => diagnosticOf(text, finding));
    const summary = JSON.stringify(diagnostics);
    if (!isChanged && this.sent.get(uri) === summary) return;
    this.sent.set(uri, summary);
    await this.connection.sendDiagnostics({ uri, version: document.version, diagnostics });
  }
}
