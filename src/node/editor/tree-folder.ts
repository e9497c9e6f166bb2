import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { isTreeText } from "../../language/assist/tree-files.ts";
import { refuse } from "../../model/diagnostic.ts";
import { MAX_BYTES } from "../../model/limits.ts";
import { isWithin, isXmlFile, realPathOf } from "../files/folders.ts";
import { quietly, readBytes, systemReason } from "../files/read-text.ts";
import { refuseWriting, replaceFile } from "../files/replace-file.ts";
import { portablePath } from "../project/paths.ts";
import { type Content, decode, type Encoding, encode, PLAIN } from "./encoding.ts";

export const holdsTrees = (text: string): boolean => isTreeText(text) === true;

export const isBlank = (text: string): boolean => text.trim() === "";

/** Whether a page's path leads straight down from the folder, to a file with the name of a tree file. */
export function isTreePath(path: string): boolean {
  const forbidden = sep === "/" ? /\0/ : /[\0\\:]/;
  return isXmlFile(path) && !forbidden.test(path) && path.split("/").every((step) => !/^\.{0,2}$/.test(step));
}

/** The one folder in which the editor may write, and its rules for that. Paths start at it. */
export class TreeFolder {
  /** With its links followed. */
  readonly root: string;
  /** A file that was deleted is written again as it was. */
  private readonly encodings = new Map<string, Encoding>();

  constructor(root: string) {
    this.root = root;
  }

  absolute(path: string): string {
    return join(this.root, path);
  }

  /** The one path of any file, whatever links lead to it. That of one outside the folder begins with `..`. */
  pathOf(absolute: string): string {
    return portablePath(this.root, realPathOf(absolute));
  }

  /** Nothing, unless there is a file that can be read, and that the editor might write. */
  read(path: string): string | undefined {
    const content = this.contentOf(path);
    if (content !== undefined) this.encodings.set(path, content.encoding);
    return content?.text;
  }

  isUtf8(path: string): boolean {
    return (this.encodings.get(path) ?? PLAIN).name === PLAIN.name;
  }

  /** Puts `text` in the place of `seen`, which is what `read` gave. Throws if the disk has anything else by then. */
  write(path: string, text: string, seen: string | undefined): void {
    const reason = this.refusalOf(path, text, seen);
    if (reason !== undefined) throw new Error(`Cannot save ${path}: ${reason}`);
    const bytes = encode(path, { text, encoding: this.encodings.get(path) ?? PLAIN });
    if (bytes.length > MAX_BYTES) throw new Error(`Cannot save ${path}: it would be larger than the limit of 32 MB.`);
    const file = this.absolute(path);
    if (seen === undefined) this.reserve(path);
    try {
      replaceFile(file, bytes, () => {
        if (this.read(path) === (seen ?? "")) return;
        refuse("unwritable-file", {}, `${path} changed on disk just now, and was not saved.`);
      });
    } catch (error) {
      if (seen === undefined && this.read(path) === "") rmSync(file);
      throw error;
    }
  }

  private refusalOf(path: string, text: string, seen: string | undefined): string | undefined {
    if (!isTreePath(path)) return "give a path within the folder that ends in .xml, such as trees/patrol.xml.";
    if (!this.isOwn(path)) return "it is a link to a place outside the folder, or to another kind of file.";
    if (!holdsTrees(text)) return 'the text is not a tree file. A tree file begins with <root BTCPP_format="4">.';
    if (seen === undefined || isBlank(seen) || holdsTrees(seen)) return undefined;
    return "the file on disk is not a tree file. Move it away first.";
  }

  private isOwn(path: string): boolean {
    if (!isTreePath(path)) return false;
    const real = realPathOf(this.absolute(path));
    return isWithin(real, this.root) && isXmlFile(real);
  }

  private contentOf(path: string): Content | undefined {
    return this.isOwn(path) ? quietly(() => decode(readBytes(this.absolute(path)))) : undefined;
  }

  /** Makes an empty file. That fails if anything has the name, even a link that leads nowhere. */
  private reserve(path: string): void {
    try {
      mkdirSync(dirname(this.absolute(path)), { recursive: true });
      writeFileSync(this.absolute(path), "", { flag: "wx" });
    } catch (error) {
      refuseWriting(path, systemReason(error));
    }
  }
}
