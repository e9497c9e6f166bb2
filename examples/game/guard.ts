// A guard's mind. Edit it and save while the game runs: try another speed, or take the chase out.

import { build, declareKeys, ReactiveFallback, ReactiveSequence, Sequence, Sleep, t, UnsetBlackboard } from "tickwood";
import { Feel, Knows, LookAround, NextPost, point, SeesThief, Walk } from "./nodes.ts";

const keys = declareKeys({
  route: t.array(point),
  /** The place on its route that it walks to. */
  post: point,
  /** Where it last saw or heard the thief. */
  clue: point,
});

export function buildGuard() {
  const chase = ReactiveSequence(
    { name: "chase" },
    SeesThief({ where: keys.clue }),
    Sequence(Feel({ mood: "angry" }), Sleep({ msec: 350 }), Walk({ name: "run", to: keys.clue, speed: 3.4 })),
  );
  const search = ReactiveSequence(
    { name: "search" },
    Knows({ place: keys.clue }),
    Sequence(
      Feel({ mood: "curious" }),
      Walk({ name: "follow", to: keys.clue, speed: 2.2 }),
      LookAround({ seconds: 2.5 }),
      UnsetBlackboard({ name: "forget", key: keys.clue }),
    ),
  );
  const patrol = Sequence(
    { name: "patrol" },
    Feel({ mood: "calm" }),
    NextPost({ route: keys.route, post: keys.post }),
    Walk({ name: "stroll", to: keys.post, speed: 1.3 }),
    LookAround({ seconds: 2 }),
  );
  return build(ReactiveFallback(chase, search, patrol), { id: "Guard", keys });
}
