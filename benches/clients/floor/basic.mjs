// The least that any client must do: send the request, read the reply and parse it. It has no handshake, no
// timeout and no check, and it reads a response whole, since one decoding is faster than many.

const META = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

export function http(url, _resume, extraHeaders) {
  const decoder = new TextDecoder();
  return {
    async send(message) {
      const headers = {
        accept: "application/json, text/event-stream",
        "content-type": "application/json",
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": message.method,
        ...(message.params.name && { "mcp-name": message.params.name }),
        ...extraHeaders,
      };
      const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(message) });
      if (response.headers.get("content-type") === "application/json")
        return this.onmessage(await response.json());
      const events = decoder.decode(await response.arrayBuffer());
      for (let start = events.indexOf("data: "), end; start >= 0; start = events.indexOf("data: ", end)) {
        end = events.indexOf("\n", start);
        this.onmessage(JSON.parse(events.slice(start + "data: ".length, end)));
      }
    },
  };
}

export async function connect(transport, { onSampling, onElicit } = {}) {
  const waiting = new Map();
  const _meta = transport.era === 2025 ? undefined : META;
  const answer = onSampling ?? onElicit;
  let lastId = 0;
  let onProgress;
  transport.onmessage = ({ id, result, params }) => {
    if (id === undefined) return onProgress(params);
    waiting.get(id)(result);
    waiting.delete(id);
  };
  const request = (method, params) =>
    new Promise((resolve) => {
      waiting.set(++lastId, resolve);
      transport.send({ jsonrpc: "2.0", id: lastId, method, params });
    });
  async function callAndAnswer(params) {
    const { inputRequests } = await request("tools/call", { ...params, _meta });
    return request("tools/call", {
      ...params,
      _meta,
      inputResponses: { question: answer(inputRequests.question.params) },
    });
  }
  function call({ name, arguments: values }, listener) {
    onProgress = listener;
    return request("tools/call", {
      name,
      arguments: values,
      _meta: listener ? { ..._meta, progressToken: 1 } : _meta,
    });
  }
  await transport.start?.();
  return {
    listTools: () => request("tools/list", { _meta }),
    callTool: answer ? callAndAnswer : call,
    getPrompt: (params) => request("prompts/get", { ...params, _meta }),
    snapshot: () => ({}),
    close: () => transport.close?.(),
  };
}
