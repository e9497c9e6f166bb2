import { type Matching, matchTrees } from "../../../src/model/match/match.ts";
import type { Arrangement } from "../../../src/observe/render/layout.ts";
import type { Run } from "./run.ts";
import { Scene } from "./scene.ts";
import type { Session } from "./session.ts";

/** The scene of a tree that runs or has run. It can follow the running branch. */
export class RunScene extends Scene {
  follows = true;
  /** The node that the camera last went to of its own accord. */
  followed: number | undefined;
  /** The scene of the run beside this one. */
  twin: RunScene | undefined;
  readonly side: number;
  private readonly session: Session;
  private matching: Matching | undefined;
  private wasStopped = false;

  constructor(session: Session, first?: RunScene) {
    super(session);
    this.session = session;
    this.twin = first;
    this.side = first ? 1 : 0;
    if (first) this.idPrefix = "replayed-";
    else session.onMoment = () => this.catchUpAll();
  }

  get run(): Run {
    return this.session.runs[this.side];
  }

  override get inFocus(): RunScene {
    return this.session.side === this.side ? this : (this.twin ?? this);
  }

  /** This run's node that the parting is about. */
  get partingUid(): number | undefined {
    const { parting } = this.session;
    return this.side === 0 ? parting?.recordedUid : parting?.replayedUid;
  }

  /** The same node in the run beside this one, if it is there. */
  twinOf(uid: number): number | undefined {
    if (this.twin === undefined) return undefined;
    const first = this.side === 0 ? this : this.twin;
    const [recorded, replayed] = this.session.runs.map(({ shape }) => shape.outline.nodes);
    first.matching ??= matchTrees(recorded, replayed);
    return this.side === 0 ? first.matching.newOf(uid) : first.matching.oldOf(uid);
  }

  override resize(width: number, height: number): void {
    const instantly = !this.isFramed;
    super.resize(width, height);
    if (!instantly && this.follows && this.followed !== undefined && this.shape.node(this.followed)) {
      this.reveal(this.followed, { instantly: true, zooms: false });
    }
    this.follow(instantly);
  }

  override select(uid: number | undefined): void {
    const { twin } = this;
    super.select(uid);
    if (twin === undefined) return;
    this.session.turnTo(this.side);
    twin.selected = uid && this.twinOf(uid);
    if (twin.selected !== undefined) twin.reveal(twin.selected);
  }

  override arrange(direction: Arrangement): void {
    super.arrange(direction);
    if (this.twin?.direction !== direction) this.twin?.arrange(direction);
  }

  override togglePorts(): void {
    super.togglePorts();
    if (this.twin?.showsPorts !== this.showsPorts) this.twin?.togglePorts();
  }

  override onLookElsewhere(): void {
    if (this.follows) this.session.changed();
    this.setFollowing(false);
  }

  toggleFollowing(): void {
    this.setFollowing(!this.follows);
    this.forgetFollowed();
    this.session.onMoment?.();
    this.session.changed();
  }

  goToParting(): void {
    this.forgetFollowed();
    this.session.seekParting();
  }

  private forgetFollowed(): void {
    for (const scene of [this, this.twin]) if (scene) scene.followed = undefined;
  }

  private setFollowing(follows: boolean): void {
    for (const scene of [this, this.twin]) if (scene) scene.follows = follows;
  }

  private catchUpAll(): void {
    const { session } = this;
    if (this.shape !== this.run.shape) {
      this.matching = undefined;
      const twin = session.runs.length > 1 ? new RunScene(session, this) : undefined;
      // Its canvas is made anew, and the tree is framed once that has its size.
      if (twin || this.twin) {
        this.camera.width = 0;
        this.isFramed = false;
      }
      this.twin = twin;
      if (this.twin) Object.assign(this.twin, { direction: this.direction, showsPorts: this.showsPorts });
    }
    this.catchUp();
    this.twin?.catchUp();
  }

  private catchUp(): void {
    const { shape } = this.run;
    const earlier = this.shape;
    const isSameTree = earlier.outline.id === shape.outline.id && earlier.outline.nodes.length > 0;
    if (shape !== earlier) {
      this.followed = undefined;
      this.show(shape, isSameTree ? shape.renumbering(earlier) : undefined);
    }
    this.follow(!isSameTree);
  }

  /** The node that needs attention at the moment that is shown. */
  private stop(): number | undefined {
    const { run, session } = this;
    if (session.isAtParting) return this.partingUid;
    return run.isInPast ? undefined : (run.state.held?.uid ?? run.state.trouble?.uid ?? run.freshFault?.event.uid);
  }

  private follow(instantly: boolean): void {
    const { run } = this;
    if (!this.isFramed || run === undefined) return;
    const stop = this.stop();
    const target = stop ?? (this.follows ? run.history.tipAt(run.cursor) : undefined);
    const isNew = target !== this.followed || (stop !== undefined && !this.wasStopped);
    if (target !== undefined && isNew && this.shape.node(target) !== undefined) {
      if (stop !== undefined) this.selected = stop;
      this.reveal(target, { instantly, zooms: stop !== undefined });
      this.session.changed();
    }
    this.followed = target;
    this.wasStopped = stop !== undefined;
  }
}
