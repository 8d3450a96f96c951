// The worker's entry point.
import type { Input, Step } from "./messages.js";
import { Script } from "./script.js";

// Defined by ../thread.ts.
declare function listen(handler: (input: Input) => void): void;
declare function send(step: Step): void;

let script: Script;

listen((input) => {
  if ("answers" in input) return script.resume(input.answers);
  if ("code" in input) return script.start(input.code, input.names);
  script = new Script(input.allowance, send);
  return script.open(input.module);
});
