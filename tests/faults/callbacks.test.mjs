// Callbacks and listeners that throw, never return, call the client again or close it.
import assert from "node:assert/strict";
import { echoResult, otherTools, textResult } from "./mock/features.mjs";
import { asking, FILLED, FORM, LINK, SAMPLED, SAMPLING } from "./mock/requests.mjs";
import {
  call,
  EVERY_WIRE,
  fails,
  heard,
  scenario,
  sends,
  sleep,
  textOf,
  theme,
  until,
  WITH_SESSIONS,
  works,
} from "./scenario.mjs";

const never = () => new Promise(() => {});
const throwing = (value) => () => {
  throw value;
};
const THROWERS = {
  throws: throwing(new Error("app bug")),
  "throws undefined": throwing(undefined),
  "throws what cannot be printed": throwing(Object.create(null)),
  rejects: () => Promise.reject(new Error("app bug")),
};

const CALLBACKS = {
  onElicitForm: [FORM, FILLED],
  onElicitUrl: [LINK, { action: "accept" }],
  onSampling: [SAMPLING, SAMPLED],
};

theme("a callback", () => {
  for (const [option, [request, answer]] of Object.entries(CALLBACKS)) {
    const circular = { ...answer, _meta: {} };
    circular._meta.self = circular;
    const failures = { ...THROWERS, "returns nothing": () => {}, "returns what is not JSON": () => circular };
    for (const [name, callback] of Object.entries(failures)) {
      scenario(
        `${option} that ${name} ends only that call`,
        ["legacy", "modern"],
        asking(request),
        async ({ open, server }) => {
          const client = await open({ [option]: callback });
          await call(client, "ask").catch((error) => assert.notEqual(error?.kind, "timeout"));
          assert.deepEqual(server.answers(), []);
          await works(client);
        },
      );
    }

    for (const ending of ["an abort", "close()"]) {
      scenario(
        `${option} that never returns is told of ${ending}`,
        EVERY_WIRE,
        asking(request),
        async ({ open, wire }) => {
          const [controller, signals] = [new AbortController(), []];
          const client = await open({ [option]: (_, { signal }) => never(signals.push(signal)) });
          const ended = assert.rejects(call(client, "ask", { signal: controller.signal }));
          await until(() => signals.length);
          await works(client);
          await (ending === "close()" ? client.close() : controller.abort());
          await ended;
          // On one shared stream, nothing says which call a request belongs to.
          if (wire !== "sse" || ending === "close()") await until(() => signals[0].aborted);
        },
      );
    }

    scenario(`${option} may call the client again`, EVERY_WIRE, asking(request), async ({ open }) => {
      let depth = 0;
      async function callback() {
        await Promise.all([works(client), client.listTools(), ++depth < 3 && call(client, "ask")]);
        return answer;
      }
      const client = await open({ [option]: callback });
      assert.deepEqual([textOf(await call(client, "ask")), depth], ["answered", 3]);
    });

    scenario(`${option} may close the client`, EVERY_WIRE, asking(request), async ({ open, server }) => {
      const closed = Promise.withResolvers();
      const client = await open({
        [option]: () =>
          client
            .close()
            .then(closed.resolve)
            .then(() => answer),
      });
      await fails(call(client, "ask"), "closed");
      await closed.promise;
      await until(() => !server.stillOpen());
      assert.deepEqual(server.answers(), []);
    });
  }

  scenario(
    "is told when the server cancels, and its answer is not sent",
    WITH_SESSIONS,
    {},
    async ({ open, server }) => {
      let asked;
      const onElicitForm = (_, { signal }) => {
        asked = signal;
        return new Promise((answer) => signal.addEventListener("abort", () => answer(FILLED)));
      };
      const client = await open({ onElicitForm });
      await until(() => server.notify({ id: "q", ...FORM }));
      await until(() => asked);
      server.notify({ method: "notifications/cancelled", params: { requestId: "q" } });
      await until(() => asked.aborted);
      await works(client);
      assert.equal(server.count("response"), 0);
    },
  );

  scenario("is told when its session is gone", WITH_SESSIONS, asking(FORM), async ({ open, server }) => {
    const signals = [];
    const client = await open({ onElicitForm: (_, { signal }) => never(signals.push(signal)) });
    const ended = fails(call(client, "ask"), "network|closed");
    await until(() => signals.length);
    server.restart();
    await ended;
    await until(() => signals[0].aborted);
  });

  scenario(
    "may call and close the client when its signal fires",
    EVERY_WIRE,
    asking(FORM),
    async ({ open }) => {
      let reentered;
      function onElicitForm(_, { signal }) {
        signal.onabort = () => {
          reentered = Promise.allSettled([call(client, "echo"), client.close()]);
        };
        client.close();
        return never();
      }
      const client = await open({ onElicitForm });
      await fails(call(client, "ask"), "closed");
      await until(() => reentered);
      assert.deepEqual(
        (await reentered).map(({ status }) => status),
        ["rejected", "fulfilled"],
      );
    },
  );

  const asksElsewhere = otherTools((x, server) => {
    server.notify({ id: "q", ...FORM });
    return until(() => server.count("response")).then(() => x.reply(echoResult(x)));
  });
  scenario(
    "stops the clock when it is asked on the notification stream",
    WITH_SESSIONS,
    asksElsewhere,
    async ({ open, server }) => {
      const client = await open({ onElicitForm: () => sleep(3000, FILLED) });
      await until(() => server.openStreams());
      await call(client, "ask", { timeout: 2500 });
    },
  );

  scenario(
    "that was not given is an error, not a wait",
    EVERY_WIRE,
    asking(SAMPLING),
    async ({ open, wire }) => {
      const asked = call(await open(), "ask");
      if (wire === "modern") await fails(asked, "unsupported|protocol", /sampling/i);
      else assert.equal(textOf(await asked), "unanswered");
    },
  );
});

const LOG = { method: "notifications/message", params: { level: "error", data: "hi" } };
const eventful = otherTools((x) => x.startStream().progress(1).event(LOG).progress(2).finish(echoResult(x)));

theme("a listener", () => {
  for (const [name, listener] of Object.entries({ ...THROWERS, "never returns": never })) {
    scenario(
      `that ${name} disturbs no other, and no call`,
      EVERY_WIRE,
      eventful,
      async ({ open, server, warnings }) => {
        const client = await open();
        for (const event of ["toolsChanged", "log", "message", "status", "warning"])
          client.on(event, listener);
        const [changes, logs] = [heard(client, "toolsChanged"), heard(client, "log")];
        assert.equal(textOf(await call(client, "busy", { onProgress: listener, onTask: listener })), "busy");
        await until(() => server.announceTools() && changes.length && logs.length);
        await client.close();
        assert.equal(warnings.length > 0, listener !== never);
        assert.ok(warnings.length < 200, "warnings about warnings");
      },
    );
  }

  scenario("may add and remove listeners, and call the client", EVERY_WIRE, eventful, async ({ open }) => {
    const [client, order, calls] = [await open(), [], []];
    const stop = client.on("log", () => {
      stop();
      stop();
      order.push("first");
      client.on("log", () => order.push("added"));
      calls.push(works(client));
    });
    for (let round = 0; round < 2; round++)
      await call(client, "busy", { onProgress: () => calls.push(works(client)) });
    await Promise.all(calls);
    assert.deepEqual([order, calls.length], [["first", "added"], 5]);
  });

  for (const event of ["log", "message", "progress"]) {
    scenario(`of ${event} may close the client`, EVERY_WIRE, eventful, async ({ open, server }) => {
      const client = await open();
      const statuses = heard(client, "status");
      if (event !== "progress") client.on(event, () => client.close());
      await fails(
        call(client, "busy", { onProgress: () => event === "progress" && client.close() }),
        "closed",
      );
      await until(() => !server.stillOpen());
      assert.deepEqual(statuses, ["closed"]);
    });
  }

  scenario("of progress may abort its call", EVERY_WIRE, eventful, async ({ open }) => {
    const [client, controller] = [await open(), new AbortController()];
    await assert.rejects(
      call(client, "busy", { signal: controller.signal, onProgress: () => controller.abort() }),
      { name: "AbortError" },
    );
    await works(client);
  });

  scenario(
    "of status may close a client that is reconnecting",
    WITH_SESSIONS,
    {},
    async ({ open, server }) => {
      const client = await open();
      client.on("status", () => client.close());
      server.sessions.clear();
      await fails(call(client, "pay"), "closed");
      await until(() => !server.stillOpen());
      assert.deepEqual([client.status, sends(server, "pay")], ["closed", 1]);
    },
  );
});

theme("an option that is a function", () => {
  /** Each behaves until `broken` is set. */
  const HOOKS = {
    headers: (state) => ({ headers: () => (state.broken ? state.broken() : {}) }),
    fetch: (state) => ({ fetch: (...request) => (state.broken ?? fetch)(...request) }),
    token: (state) => ({ auth: { token: () => (state.broken ? state.broken() : "key") } }),
  };
  for (const [hook, options] of Object.entries(HOOKS)) {
    for (const [name, broken] of Object.entries({ ...THROWERS, "never returns": never })) {
      scenario(`${hook} that ${name} fails that call, and not close()`, EVERY_WIRE, {}, async ({ open }) => {
        const state = {};
        const client = await open(options(state));
        state.broken = broken;
        await assert.rejects(call(client, "pay", broken === never ? { timeout: 200 } : {}));
        state.broken = undefined;
        await works(client);
        state.broken = broken;
        await client.close();
      });
    }
  }
});

theme("a server that holds its answer until the user is back from a link", () => {
  const holding = (ms) => ({
    on: {
      async "tools/call"(x, server) {
        if (x.params.requestState) await sleep(ms);
        server.ask(x, LINK, () => textResult("linked"));
      },
    },
  });
  const onElicitUrl = () => ({ action: "accept" });
  scenario("outlasts the timeout", ["modern"], holding(2500), async ({ open }) => {
    assert.equal(textOf(await call(await open({ onElicitUrl }), "link", { timeout: 1500 })), "linked");
  });
  scenario("does not outlast maxUrlWaitMs", ["modern"], holding(5000), async ({ open }) => {
    const client = await open({ onElicitUrl, limits: { maxUrlWaitMs: 100 } });
    await fails(call(client, "link", { timeout: 500 }), "timeout");
  });
});
