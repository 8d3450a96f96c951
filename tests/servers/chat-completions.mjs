// A scripted model.
import { front } from "./front.mjs";

/** A Chat Completions API that makes `calls` when the user speaks, and then repeats their results. */
export async function serveModel(t, calls) {
  const model = await front((_, response, { messages }) => {
    const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    const written = calls.map(([name, json], index) => ({
      id: `call_${index}`,
      type: "function",
      function: { name, arguments: json },
    }));
    const choice = results.length
      ? { finish_reason: "stop", message: { role: "assistant", content: results.join(" | ") } }
      : { finish_reason: "tool_calls", message: { role: "assistant", content: null, tool_calls: written } };
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ choices: [choice] }));
  });
  t.after(model.stop);
  return model;
}
