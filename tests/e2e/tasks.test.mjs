// Long-running tools: 2025-11-25's tasks, and the tasks extension.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { serveHttp } from "../servers/http.mjs";
import { ERAS, LAST_LEGACY, MODERN } from "../servers/revisions.mjs";
import { EXTENSION, jobs } from "../servers/tasks.mjs";
import { json } from "../servers/workshop-tools.mjs";
import {
  call,
  collect,
  failure,
  formRequest,
  pause,
  rejection,
  SAMPLE,
  samplingRequest,
  textOf,
  until,
} from "./support/helpers.mjs";
import { inMemory } from "./support/local-targets.mjs";
import { connected, pair, serving } from "./support/session.mjs";
import { assertOnSchema, WITHOUT_SCHEMAS } from "./support/wire-schema.mjs";

/** Calls a tool, and resolves once the call has become a task. */
function begin(client, params, options) {
  return new Promise((resolve, reject) => {
    const result = client.callTool(params, {
      ...options,
      onTask: ({ taskId }) => resolve({ taskId, result }),
    });
    result.then(() => reject(new Error("The call did not become a task.")), reject);
  });
}

const sentBy = (messages, method) => messages.filter(({ message }) => message.method === method);

for (const revision of ERAS) {
  for (const transport of ["HTTP", "in-memory"]) {
    /** Returns the function that connects one more client to the same server. */
    async function server(t) {
      const factory = jobs(revision);
      const url = transport === "HTTP" && (await serving(t, serveHttp({ revision }, factory))).url;
      return (options) => connected(t, url || inMemory(revision, factory), options);
    }
    const open = async (t, options) => (await server(t))(options);

    describe(`${revision} over ${transport}`, { concurrency: true }, () => {
      it("resolves with the final result, reporting each change of status once", async (t) => {
        const client = await open(t);
        const seen = [];
        const onProgress = ({ task }) => seen.push(task);
        const { taskId, result } = await begin(client, { name: "job" }, { onProgress });
        await call(client, "finish", { taskId, status: "working", statusMessage: "Half way" });
        const messages = collect(client, "message");
        await until(() => sentBy(messages, "tasks/get").length > 3);
        await call(client, "finish", { taskId, result: json("done") });
        assert.equal(textOf(await result), '"done"');
        assert.equal(
          seen.filter(({ statusMessage, status }) => status === "working" && statusMessage === "Half way")
            .length,
          1,
        );
        assert.ok(seen.every((task) => task.taskId === taskId));
      });

      it("needs no option, and no earlier listing", async (t) => {
        const client = await open(t, { onSampling: () => SAMPLE });
        assert.deepEqual(await call(client, "job", { ask: samplingRequest() }), SAMPLE);
      });

      it("polls no sooner than the server asks, and the wait is not silence", async (t) => {
        const client = await open(t);
        await client.listTools();
        const polls = [];
        // On a busy machine a real request can itself take this long.
        const timeout = transport === "HTTP" ? undefined : 1000;
        client.on(
          "message",
          ({ message }) => message.method === "tasks/get" && polls.push(performance.now()),
        );
        const { taskId, result } = await begin(
          client,
          { name: "job", arguments: { pollMs: 1200 } },
          { timeout },
        );
        await until(() => polls.length);
        await pause(100);
        await call(client, "finish", { taskId, result: json("done") });
        await result;
        assert.ok(
          polls.every((time, index) => index === 0 || time - polls[index - 1] > 1150),
          `${polls}`,
        );
      });

      it("puts a request for input to the same callback, once", async (t) => {
        let asked = 0;
        const onElicitForm = async () => {
          asked++;
          await pause(100);
          return { action: "accept", content: {} };
        };
        const client = await open(t, { onElicitForm });
        const ask = formRequest({ coats: { type: "integer", default: 2 } });
        assert.deepEqual(await call(client, "job", { ask }), { action: "accept", content: { coats: 2 } });
        assert.equal(asked, 1);
      });

      it("cancels the task on abort, and aborts its open callback", async (t) => {
        let signal;
        const onSampling = (_, context) => new Promise(() => (signal = context.signal));
        const client = await open(t, { onSampling });
        const controller = new AbortController();
        const params = { name: "job", arguments: { ask: samplingRequest() } };
        const { taskId, result } = await begin(client, params, { signal: controller.signal });
        await until(() => signal);
        controller.abort("stop");
        assert.equal(await rejection(result), "stop");
        await until(
          async () =>
            (await client.request({ method: "tasks/get", params: { taskId } })).status === "cancelled",
        );
        await until(() => signal.aborted);
      });

      it("gives up an open callback when the task ends on the server", async (t) => {
        let signal;
        const onSampling = (_, context) => new Promise(() => (signal = context.signal));
        const client = await open(t, { onSampling });
        const { taskId, result } = await begin(client, {
          name: "job",
          arguments: { ask: samplingRequest() },
        });
        await until(() => signal);
        await Promise.all([
          failure(result, "rpc", /cancelled/),
          call(client, "finish", { taskId, status: "cancelled" }),
          until(() => signal.aborted),
        ]);
      });

      it("rejects when the server cancels or fails the task, with its reason", async (t) => {
        const client = await open(t);
        for (const status of ["cancelled", "failed"]) {
          const { taskId, result } = await begin(client, { name: "job" });
          const error =
            revision === MODERN && status === "failed"
              ? { code: -32603, message: "Out of paint" }
              : undefined;
          const outcome = rejection(result);
          await call(client, "finish", { taskId, status, statusMessage: "Out of paint", error });
          assert.match((await outcome).message, /Out of paint/);
        }
      });

      it("resolves with a tool's own error", async (t) => {
        const client = await open(t);
        const { taskId, result } = await begin(client, { name: "job" });
        const status = revision === MODERN ? "completed" : "failed";
        await call(client, "finish", { taskId, status, result: { ...json("no"), isError: true } });
        assert.equal((await result).isError, true);
      });

      it("checks the final result against outputSchema", async (t) => {
        const client = await open(t);
        const { taskId, result } = await begin(client, { name: "report" });
        const outcome = failure(result, "validation", /rows/);
        await call(client, "finish", {
          taskId,
          result: { content: [], structuredContent: { rows: "many" } },
        });
        await outcome;
        await failure(client.resumeTask({ taskId, name: "report" }), "validation", /rows/);
      });

      it("leaves a task running on close(), for another client to resume", async (t) => {
        const connectAgain = await server(t);
        const first = await connectAgain();
        const { taskId, result } = await begin(first, { name: "job" });
        await Promise.all([failure(result, "closed"), first.close()]);
        const second = await connectAgain();
        const seen = [];
        const resumed = second.resumeTask({ taskId }, { onProgress: ({ task }) => seen.push(task.status) });
        await until(() => seen.includes("working"));
        await call(second, "finish", { taskId, result: json("done") });
        assert.equal(textOf(await resumed), '"done"');
        await failure(second.resumeTask({ taskId: "unknown" }), "rpc", /not found/i);
      });
    });
  }

  it(`${revision}: task requests are on the schema`, { skip: WITHOUT_SCHEMAS }, async (t) => {
    const { server, client } = await pair(t, serveHttp({ revision }, jobs(revision)), {
      onSampling: () => SAMPLE,
    });
    await call(client, "job", { ask: samplingRequest() });
    const controller = new AbortController();
    const { result } = await begin(client, { name: "job" }, { signal: controller.signal });
    controller.abort();
    await rejection(result);
    await until(() => server.messages("tasks/cancel").length);
    assertOnSchema(server.messages(), revision);
  });

  it(`${revision}: a task outlasts dropped connections`, async (t) => {
    const { server, client } = await pair(t, serveHttp({ revision }, jobs(revision)));
    const { taskId, result } = await begin(client, { name: "job" });
    for (let drop = 0; drop < 3; drop++) {
      const polls = server.messages("tasks/get").length;
      await until(() => server.messages("tasks/get").length > polls);
      server.dropConnections();
    }
    await until(() =>
      call(client, "finish", { taskId, result: json("done") }).then(
        () => true,
        () => false,
      ),
    );
    assert.equal(textOf(await result), '"done"');
  });
}

it(`${LAST_LEGACY}: an optional task is used only with onTask, and answers name their task`, async (t) => {
  const revision = LAST_LEGACY;
  const { server, client } = await pair(t, serveHttp({ revision }, jobs(revision)), {
    onSampling: () => SAMPLE,
  });
  assert.equal(await call(client, "either"), "at once");
  const { taskId, result } = await begin(client, { name: "either", arguments: { ask: samplingRequest() } });
  await result;
  const answer = server.messages().find((message) => message.result);
  assert.deepEqual(answer.result._meta, { "io.modelcontextprotocol/related-task": { taskId } });
});

it(`${MODERN}: the extension is declared only to a server that has it`, async (t) => {
  const declared = async (factory) => {
    const { server, client } = await pair(t, serveHttp({ revision: MODERN }, factory));
    await client.listTools();
    return server.messages().at(-1).params._meta["io.modelcontextprotocol/clientCapabilities"];
  };
  assert.deepEqual(
    [await declared(jobs(MODERN)), await declared()],
    [{ extensions: { [EXTENSION]: {} } }, {}],
  );
});
