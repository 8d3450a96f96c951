// What every mock offers unless a case scripts otherwise: an echo tool, a resource and a prompt.

export const SERVER_INFO = { name: "fault-mock", version: "1.0.0" };
export const CAPABILITIES = {
  tools: { listChanged: true },
  resources: { subscribe: true, listChanged: true },
  prompts: { listChanged: true },
  completions: {},
  logging: {},
};

export const tool = (name, fields) => ({ name, inputSchema: { type: "object" }, ...fields });
export const textResult = (text) => ({ content: [{ type: "text", text }] });
export const echoResult = (x) => textResult(x.params.arguments?.text ?? "");

/** A `tools/call` handler: the tool named `echo` behaves, any other runs `handler`. */
export const unlessEcho = (handler) => (x, server) =>
  x.params.name === "echo" ? x.reply(echoResult(x)) : handler(x, server);

/** A script in which every tool but `echo` runs `handler`. */
export const otherTools = (handler) => ({ on: { "tools/call": unlessEcho(handler) } });

export const webPage = (status, headers) => (x) =>
  x.send(status, { "content-type": "text/html; charset=utf-8", ...headers }, "<!doctype html><h1>Hello</h1>");

export function serveFeature(x, tools = [tool("echo")]) {
  switch (x.kind) {
    case "tools/list":
      return x.reply({ tools });
    case "tools/call":
      return x.reply(echoResult(x));
    case "resources/read":
      return x.reply({ contents: [{ uri: x.params.uri, text: "resource body" }] });
    case "resources/list":
      return x.reply({ resources: [{ uri: "mock://note", name: "note" }] });
    case "resources/templates/list":
      return x.reply({ resourceTemplates: [{ uriTemplate: "mock://{name}", name: "any" }] });
    case "prompts/list":
      return x.reply({ prompts: [{ name: "greet" }] });
    case "prompts/get":
      return x.reply({ messages: [{ role: "user", content: { type: "text", text: "Hello" } }] });
    case "completion/complete":
      return x.reply({ completion: { values: ["one"] } });
    default:
      return x.fail(-32601, "Method not found");
  }
}
