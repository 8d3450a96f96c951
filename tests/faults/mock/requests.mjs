// What a server may ask of a client, and answers that fit.
import { textResult, unlessEcho } from "./features.mjs";

export const FORM = {
  method: "elicitation/create",
  params: {
    mode: "form",
    message: "Your name?",
    requestedSchema: { type: "object", properties: { name: { type: "string" } } },
  },
};
export const FILLED = { action: "accept", content: { name: "Ada" } };

export const LINK = {
  method: "elicitation/create",
  params: { mode: "url", message: "Continue here", url: "https://127.0.0.1/consent", elicitationId: "link" },
};

export const SAMPLING = {
  method: "sampling/createMessage",
  params: { messages: [{ role: "user", content: { type: "text", text: "Say a colour" } }], maxTokens: 5 },
};
export const SAMPLED = { role: "assistant", model: "test", content: { type: "text", text: "teal" } };

/** A script in which every tool but `echo` asks `request`, and says whether it got an answer. */
export const asking = (request) => ({
  on: {
    "tools/call": unlessEcho((x, server) =>
      server.ask(x, request, (answer) => textResult(answer ? "answered" : "unanswered")),
    ),
  },
});
