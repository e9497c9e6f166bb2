import { Scene } from "./scene.ts";
import type { Session } from "./session.ts";

/** The scene of a tree that runs or has run. It can follow the running branch. */
export class RunScene extends Scene {
  follows = true;
  /** The node that the camera last went to of its own accord. */
  followed: number | undefined;
  private readonly session: Session;

  constructor(session: Session) {
    super(session);
    this.session = session;
    session.onMoment = () => this.catchUp();
  }

  override resize(width: number, height: number): void {
    const instantly = !this.isFramed;
    super.resize(width, height);
    this.follow(instantly);
  }

  override onLookElsewhere(): void {
    if (this.follows) this.session.changed();
    this.follows = false;
  }

  toggleFollowing(): void {
    this.follows = !this.follows;
    this.followed = undefined;
    this.catchUp();
    this.session.changed();
  }

  private catchUp(): void {
    const { shape } = this.session;
    const earlier = this.shape;
    const isSameTree = earlier.outline.id === shape.outline.id && earlier.outline.nodes.length > 0;
    if (shape !== earlier) {
      this.followed = undefined;
      this.show(shape, isSameTree ? shape.renumbering(earlier) : undefined);
    }
    this.follow(!isSameTree);
  }

  private follow(instantly: boolean): void {
    const { session } = this;
    if (!this.isFramed) return;
    const { held, trouble } = session.state;
    const stop = session.isInPast ? undefined : (held?.uid ?? trouble?.uid);
    const target = stop ?? (this.follows ? session.history.tipAt(session.cursor) : undefined);
    if (target !== undefined && target !== this.followed && this.shape.node(target) !== undefined) {
      if (stop !== undefined) this.selected = stop;
      this.reveal(target, { instantly, zooms: stop !== undefined });
    }
    this.followed = target;
  }
}
