// The worker's entry point.
import type { Input, Step } from "./messages.js";
import { Script } from "./script.js";

// Defined by ../thread.ts.
declare function listen(handler: (input: Input | null) => void): void;
declare function send(step: Step | null): void;

let script: Script | undefined;

listen((input) => {
  if (!input) {
    script = undefined;
    return send(null);
  }
  if ("answers" in input) return script?.resume(input.answers);
  if ("code" in input) return script?.start(input.code, input.names);
  script = new Script(input.allowance, send);
  return script.open(input.module);
});
