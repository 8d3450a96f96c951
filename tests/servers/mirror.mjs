// A server that shows the very text that it is sent, which an SDK would have parsed first.

/**
 * Returns the function that takes each message's text. The tool `ping-back` sends a ping whose id is the JSON in
 * `id`, and gives the answer's text. Any other tool gives the text of its own call.
 */
export function mirror(write) {
  let waitingCall;
  const send = (message) => write(JSON.stringify({ jsonrpc: "2.0", ...message }));
  const show = (id, text) => send({ id, result: { content: [{ type: "text", text: `${text}`.trim() }] } });
  return (text) => {
    const { id, method, params } = JSON.parse(text);
    if (!method) return show(waitingCall, text);
    if (id === undefined) return;
    if (method === "initialize")
      return send({ id, result: { protocolVersion: "2025-11-25", capabilities: {} } });
    if (method !== "tools/call") return send({ id, error: { code: -32601, message: "Method not found" } });
    if (params.name !== "ping-back") return show(id, text);
    waitingCall = id;
    write(`{"jsonrpc":"2.0","id":${params.arguments.id},"method":"ping"}`);
  };
}
