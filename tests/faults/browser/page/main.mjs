// Page entry point: runs the case here, or in a Web Worker if the case asks for one.
import { config } from "./case.mjs";
import { callNode } from "./kit.mjs";

if (config.worker) {
  new Worker("execute.mjs", { type: "module" }).onerror = (event) =>
    callNode("finished", { pageErrors: [`worker error: ${event.message}`] });
} else {
  await import("./execute.mjs");
}
