// The package's errors are written for programmers. These are the same faults in a user's words.
import { McpError } from "mcp-wasm-client";
import { maskUrlsAndPathsIn, maskUrlsIn } from "./secrets.js";
import { messageOf, shorten } from "./text.js";

const MAX_LENGTH = 600;

/** A sentence that names a function, an option or a limit to raise tells a programmer what to change. */
const FOR_PROGRAMMERS =
  /\w\(\)|\boptions?\b|\blimits\.\w|Access-Control-|\bCSP\b|\bclientId\b|^Raise |give the call/;

const OBSTACLES = {
  "no-oauth": "The server has no sign-in. It wants a key, in a header or in its address.",
  cors: "The service that signs you in does not let this page use it (CORS).",
  "no-registration":
    "The service that signs you in takes only apps that it knows. Register this page there, and add the client id that you get.",
};

/** Why signing in cannot work as things are. */
export const obstacleIn = (error: unknown): keyof typeof OBSTACLES | undefined =>
  error instanceof McpError ? Object(error.data).signInObstacle : undefined;

export const explain = (error: unknown): string => shorten(withoutKeys(reword(error), error), MAX_LENGTH);

/** The package's own words. */
export const explainToDevelopers = (error: unknown): string => withoutKeys(messageOf(error), error);

/** An HTTP refusal may repeat the path that was asked for. In a tool's own error, a path is more likely a file's. */
function withoutKeys(text: string, error: unknown): string {
  const isRefusal = error instanceof McpError && error.status !== undefined && error.kind !== "rpc";
  return isRefusal ? maskUrlsAndPathsIn(text) : maskUrlsIn(text);
}

function reword(error: unknown): string {
  if (!(error instanceof McpError)) return messageOf(error);
  const obstacle = obstacleIn(error);
  if (obstacle) return OBSTACLES[obstacle];
  switch (error.kind) {
    case "rpc":
    case "validation":
      return error.message;
    case "timeout":
      return "The server did not answer in time. It may still be doing what it was asked.";
    case "cors":
      // The others name a header that the server's owner has to allow or expose.
      if (!error.message.includes("Allow-Origin")) return error.message;
      return `The server is running, but does not let this page use it (CORS). Its owner can allow ${location.origin}.`;
    case "limit":
      return "The server's answer was too large or took too many steps for this page.";
    default: {
      const sentences = error.message.split(/(?<=\.)\s+/);
      const forUsers = sentences.filter((sentence) => !FOR_PROGRAMMERS.test(sentence));
      return forUsers.join(" ") || "The request failed. Messages has the details.";
    }
  }
}
