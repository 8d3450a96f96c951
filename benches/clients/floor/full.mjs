export * from "./signed-in.mjs";

const nextEvent = (target, type) =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

export function sse(url) {
  const source = new EventSource(url);
  let endpoint;
  return {
    era: 2025,
    async start() {
      source.onmessage = ({ data }) => this.onmessage(JSON.parse(data));
      endpoint = new URL((await nextEvent(source, "endpoint")).data, url);
    },
    send: (message) =>
      fetch(endpoint, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(message),
      }),
    close: () => source.close(),
  };
}

export function websocket(url) {
  const socket = new WebSocket(url, "mcp");
  return {
    start() {
      socket.onmessage = ({ data }) => this.onmessage(JSON.parse(data));
      return nextEvent(socket, "open");
    },
    send: (message) => socket.send(JSON.stringify(message)),
    close: () => socket.close(),
  };
}
