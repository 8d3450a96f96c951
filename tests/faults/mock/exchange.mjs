// One HTTP request to a mock: its entry in the request log, and the ways to answer it.

export class Exchange {
  /** The mock that received it. */
  server;

  constructor(req, res, body, elapsedMs) {
    this.res = res;
    this.at = elapsedMs;
    this.verb = req.method;
    this.path = req.url;
    this.headers = req.headers;
    this.message = body ? JSON.parse(body) : {};
    this.sessionId = req.headers["mcp-session-id"];
    this.id = this.message.id;
    this.params = this.message.params ?? {};
    /** The JSON-RPC method, `response` for a JSON-RPC answer, or else the HTTP verb. */
    this.kind = this.message.method ?? (body ? "response" : req.method);
    /** True until the reply is complete or either side hangs up. */
    this.open = true;
    res.on("close", () => (this.open = false));
  }

  /** The JSON-RPC response that carries `result`. A dialect may replace this. */
  envelope(result) {
    return { jsonrpc: "2.0", id: this.id, result };
  }

  send(status, headers = {}, body = "") {
    this.res.writeHead(status, headers).end(body);
  }

  json(value, status = 200) {
    this.send(status, { "content-type": "application/json" }, JSON.stringify(value));
  }

  reply(result) {
    this.json(this.envelope(result));
  }

  fail(code, message, status = 200, data) {
    this.json({ jsonrpc: "2.0", id: this.id ?? null, error: { code, message, data } }, status);
  }

  // Without `connection: close`, Chromium may keep an aborted stream's socket for a few seconds in the hope
  // of reusing it.
  startStream(type = "text/event-stream") {
    this.res
      .writeHead(200, { "content-type": type, "cache-control": "no-store", connection: "close" })
      .flushHeaders();
    return this;
  }

  write(bytes) {
    if (this.open) this.res.write(bytes);
    return this;
  }

  event(message, id) {
    return this.write(
      `${id ? `id: ${id}\n` : ""}data: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`,
    );
  }

  progress(progress, id) {
    const progressToken = this.progressToken ?? this.params._meta?.progressToken;
    if (progressToken === undefined) return this;
    return this.event({ method: "notifications/progress", params: { progressToken, progress } }, id);
  }

  /** Sends `result` as the stream's last event. */
  finish(result, id) {
    this.event(this.envelope(result), id).end();
  }

  end() {
    this.res.end();
  }

  /** Kills the TCP connection with the reply unfinished. */
  cut() {
    this.open = false;
    this.res.destroy();
  }

  toString() {
    const extras = ["mcp-session-id", "last-event-id", "access-control-request-headers"].map(
      (name) => this.headers[name],
    );
    const status = this.res.headersSent ? this.res.statusCode : "unanswered";
    return [`${this.at}ms`, this.kind, this.id, ...extras, "->", status, this.open ? "(open)" : undefined]
      .filter((part) => part !== undefined)
      .join(" ");
  }
}
