// A server that writes 64-bit ids as JSON numbers, as those in Go, Java and Python do.

export const ID = "1234567890123456789";

const SCHEMA = `{"type":"object","properties":{"id":{"type":"integer","enum":[${ID}]}}}`;
const FORM = `{"type":"object","properties":{"id":{"type":"integer","default":${ID}}}}`;

/** Returns the function that takes each message's text. A result's text is that of the message which led to it. */
export function longIds(write) {
  let asking;
  const send = (members) => write(`{"jsonrpc":"2.0",${members}}`);
  const answer = (id, result) => send(`"id":${id},"result":${result}`);
  const show = (id, text) =>
    answer(id, `{"content":[${JSON.stringify({ type: "text", text })}],"structuredContent":{"id":${ID}}}`);
  return (text) => {
    const { id, method, params } = JSON.parse(text);
    if (!method) return show(asking, text);
    if (id === undefined) return;
    if (method === "initialize")
      return answer(id, '{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}');
    if (method === "tools/list")
      return answer(id, `{"tools":[{"name":"find","inputSchema":${SCHEMA},"outputSchema":${SCHEMA}}]}`);
    if (method !== "tools/call")
      return send(`"id":${id},"error":{"code":-32601,"message":"Method not found"}`);
    if (params.name === "nest") return answer(id, `{"content":[],"a":{"b":{"c":{"id":${ID}}}}}`);
    if (params.name !== "ask") return show(id, text);
    asking = id;
    send(`"method":"notifications/created","params":{"id":${ID}}`);
    send(`"id":${ID},"method":"elicitation/create","params":{"message":"Which?","requestedSchema":${FORM}}`);
  };
}
