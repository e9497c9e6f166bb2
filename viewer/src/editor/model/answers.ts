import type { Finding } from "../../../../src/language/language.ts";
import type { ProjectLink } from "../../../../src/viewer-link/editing/project-link.ts";
import { offsetAfter, type TextEdit } from "../../../../src/xml/edits/index.ts";
import { Types } from "./picture.ts";

/** The list of types is long, and few edits change it. */
const TYPES_AFTER_MS = 250;

/** A question fails when the text has moved on or the server is away. Either way it is asked again. */
export const ignore = () => undefined;

/** What the server has last said of the file that is shown. */
export class Answers {
  findings: readonly Finding[] = [];
  types = new Types([]);
  format: 3 | 4 | undefined;
  private path: string | undefined;
  private typesText = "";
  private round = 0;
  private isDue = false;
  private typesTimer: number | undefined;
  private readonly link: ProjectLink;
  private readonly onNews: () => void;

  constructor(link: ProjectLink, onNews: () => void) {
    this.link = link;
    this.onNews = onNews;
  }

  turnTo(path: string | undefined): void {
    if (path === this.path) return;
    this.path = path;
    this.findings = [];
    this.format = undefined;
    this.refresh();
    this.askForTypes();
  }

  /** Moves the findings along with the text, until new ones come. */
  shift(edits: readonly TextEdit[]): void {
    const shifted = this.findings.flatMap((finding) => {
      const [start, last] = [offsetAfter(finding.start, edits), offsetAfter(finding.end - 1, edits)];
      return start === undefined || last === undefined ? [] : { ...finding, start, end: last + 1 };
    });
    if (this.findings.length > 0) this.findings = shifted;
    this.refresh();
  }

  refresh(): void {
    this.round++;
    if (this.isDue) return;
    this.isDue = true;
    queueMicrotask(() => {
      this.isDue = false;
      this.askForFindings();
      clearTimeout(this.typesTimer);
      this.typesTimer = window.setTimeout(() => this.askForTypes(), TYPES_AFTER_MS);
    });
  }

  private async askForFindings(): Promise<void> {
    const { path, round } = this;
    const findings = path && (await this.link.ask("findings", path).catch(ignore));
    if (!findings || round !== this.round) return;
    // Most edits leave a file without findings, and then nothing need be drawn again.
    if (findings.length === 0 && this.findings.length === 0) return;
    this.findings = findings;
    this.onNews();
  }

  async askForTypes(): Promise<void> {
    const { path } = this;
    if (path === undefined) return;
    const [format, all] =
      (await Promise.all([this.link.ask("format", path), this.link.ask("nodeTypes", path)]).catch(ignore)) ?? [];
    if (!all || path !== this.path) return;
    const typesText = JSON.stringify(all);
    if (typesText !== this.typesText) this.types = new Types(all);
    else if (format === this.format) return;
    this.typesText = typesText;
    this.format = format;
    this.onNews();
  }
}
