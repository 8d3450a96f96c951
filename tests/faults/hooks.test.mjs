// What an app can put around its calls: headers, intercept, listeners, handlers and beforeResend.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { otherTools, textResult, tool } from "./mock/features.mjs";
import { pipe } from "./mock/pipe.mjs";
import { asking, FILLED, FORM } from "./mock/requests.mjs";
import {
  atFirst,
  call,
  EVERY_WIRE,
  fails,
  heard,
  READS,
  STREAMABLE,
  scenario,
  sends,
  textOf,
  theme,
  until,
} from "./scenario.mjs";

const TWO_PAGES = (x) =>
  x.reply(x.params.cursor ? { tools: [tool("b")] } : { tools: [tool("a")], nextCursor: "2" });

theme("a call's own headers", () => {
  scenario(
    "go over the client's, in any form, with that call alone",
    EVERY_WIRE,
    {},
    async ({ server, open }) => {
      const client = await open({ headers: { "X-User": "all", "x-team": "paint" } });
      const pairs = [["x-USER", "ada"]];
      for (const headers of [pairs, new Map(pairs), new Headers(pairs), Object.fromEntries(pairs), undefined])
        await call(client, "echo", { headers });
      const sent = server
        .seen("tools/call")
        .map(({ headers }) => `${headers["x-user"]} ${headers["x-team"]}`);
      assert.deepEqual(sent, [...Array(4).fill("ada paint"), "all paint"]);
    },
  );

  scenario(
    "go with every method and page",
    EVERY_WIRE,
    { on: { "tools/list": TWO_PAGES } },
    async ({ server, open }) => {
      const client = await open();
      const from = server.log.length;
      for (const read of Object.values(READS)) await read(client, { headers: { "x-user": "ada" } });
      assert.deepEqual(
        server.log.slice(from).map((x) => x.headers["x-user"]),
        Array(8).fill("ada"),
      );
    },
  );

  scenario("cannot replace the protocol's", STREAMABLE, {}, async ({ open }) => {
    const headers = {
      "mcp-protocol-version": "1",
      "mcp-method": "x",
      "mcp-session-id": "other",
      accept: "x",
    };
    assert.equal(textOf(await call(await open(), "echo", { headers })), "echo");
  });

  const refusing = otherTools((x) => x.send(401));
  scenario(
    "with a token that is refused never fall back on the client's",
    EVERY_WIRE,
    refusing,
    async ({ server, open }) => {
      const client = await open({
        auth: { token: () => "owner", onUnauthorized: () => assert.fail("signed in") },
      });
      await fails(call(client, "secret", { headers: { Authorization: "Bearer ada" } }), "auth", /401/);
      assert.deepEqual(
        server.seen("tools/call").map((x) => x.headers.authorization),
        ["Bearer ada"],
      );
    },
  );

  scenario(
    "with a token cannot subscribe on a stream that is the client's",
    ["modern"],
    {},
    async ({ server, open }) => {
      const client = await open();
      const options = { headers: { authorization: "Bearer ada" } };
      await fails(client.subscribeResource({ uri: "mock://note" }, options), "usage", /share a stream/);
      assert.equal(server.count("subscriptions/listen"), 0);
    },
  );

  test("are dropped on a channel, where a token is refused rather than ignored", async (t) => {
    const server = pipe("modern");
    const client = await connect(server.start);
    t.after(() => client.close());
    await call(client, "echo", { headers: { traceparent: "00-1" } });
    await fails(call(client, "echo", { headers: { Authorization: "Bearer ada" } }), "usage", /Only HTTP/);
    assert.equal(server.count("tools/call"), 1);
  });

  const leaving = otherTools((x) => x.send(307, { location: "https://elsewhere.invalid/mcp" }));
  scenario("stay on the server's origin", STREAMABLE, leaving, async ({ server, open }) => {
    const guarded = (url, init) =>
      url === server.url && (init.redirect === "manual" || !init.headers["x-key"])
        ? fetch(url, init)
        : assert.fail(url);
    await fails(
      call(await open({ fetch: guarded }), "moved", { headers: { "x-key": "k" } }),
      "http",
      /another origin/,
    );
  });

  scenario("that are invalid are refused unsent and unquoted", STREAMABLE, {}, async ({ server, open }) => {
    const error = await fails(
      call(await open(), "echo", { headers: { a: "s3cret\nb" } }),
      "usage",
      /header/i,
    );
    assert.doesNotMatch(error.message, /s3cret/);
    assert.equal(server.count("tools/call"), 0);
  });
});

theme("intercept", () => {
  const script = {
    on: { "tools/list": atFirst((x) => x.send(503, { "retry-after": "0" })), ...asking(FORM).on },
  };
  scenario(
    "runs once for a call, whatever is retried or asked inside",
    STREAMABLE,
    script,
    async ({ open }) => {
      const seen = [];
      const intercept = (request, next) => seen.push(request.method) && next(request);
      const client = await open({ intercept, onElicitForm: () => FILLED });
      await client.listTools();
      await call(client, "ask");
      await client.ping();
      await fails(client.request({ method: "acme/x" }), "rpc");
      assert.deepEqual(seen, ["tools/list", "tools/call", "ping", "acme/x"]);
    },
  );

  scenario(
    "may change the request and the result, answer, or refuse",
    STREAMABLE,
    {},
    async ({ server, open }) => {
      const refusal = new Error("Not on Sundays");
      async function intercept({ method, params }, next) {
        if (params.name === "refused") throw refusal;
        if (params.name === "canned") return textResult("canned");
        return {
          ...(await next({ method, params: { ...params, _meta: { traceparent: "00-1" } } })),
          seen: true,
        };
      }
      const client = await open({ intercept });
      await assert.rejects(call(client, "refused"), (error) => error === refusal);
      assert.equal(textOf(await call(client, "canned")), "canned");
      assert.equal((await call(client, "echo", { headers: { "x-a": "b" } })).seen, true);
      const sent = server.seen("tools/call").map((x) => [x.params._meta.traceparent, x.headers["x-a"]]);
      assert.deepEqual(sent, [["00-1", "b"]]);
    },
  );

  scenario("that passes nothing on gets a usage error", ["modern"], {}, async ({ open }) => {
    await fails(call(await open({ intercept: (_, next) => next() }), "echo"), "usage");
    await fails(open({ intercept: "trace" }), "usage", /intercept/);
  });
});

theme("listeners and handlers", () => {
  scenario("`on` hears the handshake and the warnings about options", EVERY_WIRE, {}, async ({ open }) => {
    const [messages, warnings] = [[], []];
    const on = {
      message: ({ message }) => messages.push(message.method),
      warning: (each) => warnings.push(each.message),
    };
    await open({ on, requestInit: {} });
    assert.equal(messages[0], "server/discover");
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], /requestInit is not known.*headers/);
    await fails(open({ on: { toolChanged() {} } }), "usage", /toolChanged.*toolsChanged/);
  });

  const locked = { intercept: (x) => x.send(401) };
  scenario(
    "a connect() that fails names the option that did nothing",
    ["modern"],
    locked,
    async ({ open }) => {
      const requestInit = { headers: { authorization: "Bearer k" } };
      const error = await fails(open({ requestInit }), "auth", /needs sign-in.*requestInit is not known/);
      assert.equal(error.status, 401);
      await assert.rejects(open({ requestInit, signal: AbortSignal.abort("stop") }), (why) => why === "stop");
    },
  );

  scenario("a listener in `on` has its stream", EVERY_WIRE, {}, async ({ server, open }) => {
    let changes = 0;
    await open({ on: { toolsChanged: () => changes++ } });
    await until(() => server.announceTools() && changes);
  });

  const chatty = otherTools((x) => {
    x.startStream().event({ method: "notifications/acme/tick", params: { n: 1 } });
    x.event({ method: "notifications/message", params: { level: "info", data: "" } });
    x.progress(1).finish(textResult("done"));
  });
  scenario("`notification` has what no other event covers", EVERY_WIRE, chatty, async ({ open }) => {
    const client = await open();
    const notifications = heard(client, "notification");
    await call(client, "chat");
    assert.deepEqual(notifications, [{ method: "notifications/acme/tick", params: { n: 1 } }]);
  });

  scenario(
    "`onprogress` works, and a misspelt option warns",
    EVERY_WIRE,
    chatty,
    async ({ open, warnings }) => {
      const steps = [];
      const client = await open();
      await call(client, "chat", {
        onprogress: ({ progress }) => steps.push(progress),
        resetTimeoutOnProgress: true,
      });
      assert.deepEqual([steps, warnings], [[1], []]);
      await call(client, "echo", { timout: 5 });
      assert.match(warnings[0].message, /timout is not known/);
    },
  );

  const extension = asking({ method: "acme/pick", params: { from: ["red"] } });
  scenario(
    "a handler answers an extension, and knows its call",
    EVERY_WIRE,
    extension,
    async ({ server, open }) => {
      const tag = { card: 7 };
      const pick = ({ from }, context) => ({
        picked: from[0],
        isOurs: context.call === tag,
        of: context.server.name,
      });
      await call(await open({ handlers: { "acme/pick": pick } }), "ask", { tag });
      assert.deepEqual(server.answers(), [{ picked: "red", isOurs: true, of: "fault-mock" }]);
      assert.doesNotMatch(JSON.stringify(server.log.map((x) => x.message)), /card/);
    },
  );

  const inherited = asking({ method: "constructor", params: {} });
  scenario("an object's own methods are no handlers", ["legacy"], inherited, async ({ server, open }) => {
    await call(await open({ handlers: { "acme/pick"() {} } }), "ask");
    assert.equal(server.seen("response")[0].message.error.code, -32601);
  });
});

theme("beforeResend", () => {
  scenario("is not called for a call that goes straight out", EVERY_WIRE, {}, async ({ open }) => {
    await call(await open(), "echo", { beforeResend: () => assert.fail("called") });
  });

  scenario("can stop a call that waited for a new session", ["legacy"], {}, async ({ server, open }) => {
    const client = await open();
    const changed = new Error("The tool has changed");
    server.sessions.clear();
    const beforeResend = async () => (await client.listTools()) && Promise.reject(changed);
    await assert.rejects(call(client, "erase", { beforeResend }), (error) => error === changed);
    assert.deepEqual(
      server.seen("tools/call").map((x) => x.res.statusCode),
      [404],
    );
  });

  scenario(
    "is asked between rounds in which the tools changed",
    ["modern"],
    asking(FORM),
    async ({ server, open }) => {
      const client = await open({
        onElicitForm: () => until(() => server.announceTools() && changes.length).then(() => FILLED),
      });
      const changes = heard(client, "toolsChanged");
      await assert.rejects(
        call(client, "erase", { beforeResend: () => Promise.reject(new Error("changed")) }),
        /changed/,
      );
      assert.equal(sends(server, "erase"), 1);
    },
  );
});

theme("behind intercept", () => {
  scenario("arguments are copied when the call is made", ["modern"], {}, async ({ open }) => {
    async function intercept(request, next) {
      await null;
      request.params.arguments.text += "!";
      return next(request);
    }
    const client = await open({ intercept });
    const params = { name: "echo", arguments: { text: "first" } };
    const result = client.callTool(params);
    params.arguments.text = "second";
    assert.deepEqual([textOf(await result), params.arguments.text], ["first!", "second"]);
    params.arguments.loop = params;
    await fails(client.callTool(params), "usage");
  });

  const lasting = { on: { "tools/list": (x) => x.reply({ tools: [], ttlMs: 60_000 }) } };
  scenario(
    "a trace context is sent, and does not defeat the cache",
    ["modern"],
    lasting,
    async ({ open, server }) => {
      let spans = 0;
      const intercept = ({ method, params }, next) =>
        next({ method, params: { _meta: { ...params?._meta, traceparent: `span ${++spans}` } } });
      const client = await open({ intercept });
      await client.listTools();
      await client.listTools();
      await client.listTools({ _meta: { locale: "fr" } });
      const sent = server.log.slice(1).map((x) => x.params._meta.traceparent);
      assert.deepEqual(sent, ["span 1", "span 3"]);
    },
  );
});

theme("headers that are not ready", () => {
  scenario(
    "are refused, so that a call does not run as someone else",
    ["modern"],
    {},
    async ({ open, server }) => {
      const client = await open({ headers: { authorization: "Bearer admin" } });
      const later = async () => ({ authorization: "Bearer guest" });
      for (const headers of [later, later()])
        await fails(call(client, "echo", { headers }), "usage", /must be an object/);
      assert.equal(sends(server, "echo"), 0);
    },
  );
});
