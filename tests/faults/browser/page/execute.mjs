// Runs the case and reports to Node. Works in a window and in a worker.
import { config, run } from "./case.mjs";
import { attempt, callNode, messageOf, sleep, until } from "./kit.mjs";
import { connect } from "./subject.js";

const pageErrors = [];
const cspViolations = [];
addEventListener("error", (event) => pageErrors.push(`page error: ${event.message}`));
addEventListener("unhandledrejection", (event) =>
  pageErrors.push(`unhandled rejection: ${messageOf(event.reason)}`),
);
addEventListener("securitypolicyviolation", (event) => cspViolations.push(event.blockedURI));

const server = (action, ...args) => callNode("server", action, ...args);
const { url, given } = config;
let value;
try {
  value = await run({ connect, url, given, server, attempt, sleep, until, cspViolations });
} catch (error) {
  pageErrors.push(`threw: ${messageOf(error)}`);
}
await sleep(50); // lets a late unhandled rejection surface
await callNode("finished", { value, pageErrors });
