import type { TransitionEvent, TreeEvent, WriteEvent } from "./events.ts";
import type { Outline } from "./outline.ts";
import type { Recording } from "./recording.ts";
import { abridged, scopedName } from "./scoped-names.ts";

/**
 * Writes the Trace Event Format that Perfetto opens, which allows the closing bracket to be missing after a kill.
 * Slices on a track must nest, so a node shares its parent's track only while no sibling runs there.
 */
export class ChromeTrace {
  readonly header: string;
  private readonly outline: Outline;
  /** For each node, the fields that all its slices share. */
  private readonly labels: string[];
  /** For each track, the nodes that run on it, outermost first. */
  private readonly tracks: number[][] = [];
  private readonly freeTracks: number[] = [];
  /** The track of each node that runs. */
  private readonly trackOf = new Map<number, number>();
  private micros = 0;

  constructor(outline: Outline) {
    this.outline = outline;
    this.labels = outline.nodes.map(({ name, category }) => JSON.stringify({ name, cat: category }).slice(1, -1));
    this.header = `[${JSON.stringify({ ph: "M", pid: 1, name: "process_name", args: { name: outline.id } })}`;
  }

  encode(event: TreeEvent): string {
    this.micros = Math.round(event.time * 1000);
    if (event.type === "transition") return this.transition(event);
    if (event.type === "write") return this.write(event);
    return event.type === "loss" ? this.mark({ ph: "i", s: "p", name: "events were lost" }) : "";
  }

  /** Ends the slices that are still open, and the file. */
  footer(): string {
    const open = this.tracks.flatMap((nodes) => nodes.slice(0, 1));
    return `${open.map((uid) => this.end(uid, '{"result":"RUNNING"}')).join("")}\n]\n`;
  }

  private transition({ uid, to, tick, halt, reason }: TransitionEvent): string {
    const isOpen = this.trackOf.has(uid);
    if (to === (isOpen ? "RUNNING" : "IDLE")) return "";
    const begin = isOpen ? "" : this.begin(uid, tick);
    if (to === "RUNNING") return begin;
    const why = halt?.message ?? reason;
    const result = `"result":"${to === "IDLE" ? "HALTED" : to}"`;
    return begin + this.end(uid, why === undefined ? `{${result}}` : `{${result},"why":${JSON.stringify(why)}}`);
  }

  private begin(uid: number, tick: number): string {
    const { parent } = this.outline.nodes[uid - 1];
    let track = this.trackOf.get(parent);
    if (track === undefined || this.tracks[track].at(-1) !== parent) {
      track = this.freeTracks.pop() ?? this.tracks.push([]) - 1;
    }
    this.tracks[track].push(uid);
    this.trackOf.set(uid, track);
    return this.slice("B", track, `${this.labels[uid - 1]},"args":{"uid":${uid},"tick":${tick}}`);
  }

  /** Also ends what still runs inside `uid`, whose own end a log has lost. */
  private end(uid: number, args: string): string {
    const track = this.trackOf.get(uid) as number;
    const nodes = this.tracks[track];
    let text = "";
    while (this.trackOf.has(uid)) {
      this.trackOf.delete(nodes.pop() as number);
      text += this.slice("E", track, `"args":${args}`);
    }
    if (nodes.length === 0) this.freeTracks.push(track);
    return text;
  }

  private slice(phase: "B" | "E", track: number, fields: string): string {
    return `,\n{"ph":"${phase}","ts":${this.micros},"pid":1,"tid":${track + 1},${fields}}`;
  }

  /** A number is plotted, and any other value is marked. */
  private write({ scope, key, value }: WriteEvent): string {
    const name = scopedName(abridged(scope), key);
    return this.mark({ ...(typeof value === "number" ? { ph: "C" } : { ph: "i", s: "p" }), name, args: { value } });
  }

  private mark(fields: object): string {
    return `,\n${JSON.stringify({ ...fields, ts: this.micros, pid: 1 })}`;
  }
}

/** A recording as a Chrome trace, which Perfetto opens. */
export function formatChromeTrace(recording: Recording): string {
  const trace = new ChromeTrace(recording.outline);
  return trace.header + Array.from(recording, (event) => trace.encode(event)).join("") + trace.footer();
}
