// What the scripts on a node do, as the editor's form and a hover say it.

export const SCRIPTS_BEFORE = {
  _skipIf: "Skip the node if this is true.",
  _failureIf: "Fail, without starting, if this is true.",
  _successIf: "Succeed, without starting, if this is true.",
  _while: "Run only while this is true.",
};

export const SCRIPTS_AFTER = {
  _onSuccess: "Runs when the node succeeds.",
  _onFailure: "Runs when the node fails.",
  _onHalted: "Runs when the node is halted.",
  _post: "Runs when the node succeeds or fails.",
};
