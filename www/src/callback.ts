// The page that a sign-in returns to.
import { completeSignIn } from "mcp-wasm-client/auth";
import { messageOf } from "./text.js";

const status = document.querySelector("p") as HTMLElement;
status.textContent = await completeSignIn().then(
  (completed) => (completed ? "Signed in. You can close this window." : "No sign-in is under way."),
  messageOf,
);
