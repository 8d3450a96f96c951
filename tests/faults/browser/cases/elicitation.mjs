// Servers that ask the user for input, and users and hosts that answer badly.

import { textResult, unlessEcho } from "../../mock/features.mjs";
import { modern } from "../../mock/modern.mjs";
import { check, rejected, resolved, saysText, settled } from "../check.mjs";
import { inBothEras } from "../eras.mjs";

const AGE_FORM = {
  method: "elicitation/create",
  params: {
    mode: "form",
    message: "How old are you?",
    requestedSchema: {
      type: "object",
      properties: { age: { type: "integer", minimum: 0 } },
      required: ["age"],
    },
  },
};

const visit = (x) => ({
  method: "elicitation/create",
  params: {
    mode: "url",
    message: "Continue here",
    url: x.params.arguments.url,
    ...(x.session && { elicitationId: `visit-${x.id}` }),
  },
});

const asking = (request) => ({
  on: {
    "tools/call": unlessEcho((x, server) =>
      server.ask(x, request(x), (answer) => textResult(answer?.action ?? "error")),
    ),
  },
});

export default [
  ...inBothEras({
    name: "slow-user",
    expect: "Time the user spends in a form does not count against timeoutMs.",
    script: asking(() => AGE_FORM),
    run: async ({ connect, url, attempt, sleep }) => {
      const client = await connect(url, {
        onElicitation: () => sleep(3000).then(() => ({ action: "accept", content: { age: 40 } })),
      });
      return attempt(client.callTool("ask", {}, { timeoutMs: 2500 }));
    },
    verdict: (outcome) => saysText(resolved(outcome), "accept"),
  }),
  ...inBothEras({
    name: "invalid-answer",
    expect: "An answer that breaks requestedSchema is never sent as accept.",
    script: asking(() => AGE_FORM),
    run: async ({ connect, url, attempt }) => {
      let asked = 0;
      const onElicitation = async () =>
        ++asked > 3 ? { action: "cancel" } : { action: "accept", content: { age: "forty" } };
      const client = await connect(url, { onElicitation });
      return { outcome: await attempt(client.callTool("ask", {})), asked };
    },
    verdict: ({ outcome, asked }, server) => {
      check(asked, "the form never reached the host");
      const accepted = server.answers().find(({ action }) => action === "accept");
      check(!accepted, `sent ${JSON.stringify(accepted)}`);
      settled(outcome);
    },
  }),
  ...inBothEras({
    name: "javascript-url",
    expect: "A URL elicitation with a javascript: URL never reaches the host.",
    script: asking(visit),
    run: async ({ connect, url, attempt }) => {
      const shown = []; // recorded only; nothing is ever opened
      const onElicitation = async (params) => {
        shown.push(params.url);
        return { action: "decline" };
      };
      const client = await connect(url, { onElicitation });
      const outcomes = [];
      for (const link of ["https://127.0.0.1/consent", "javascript:void(0)", " JavaScript:void(0)"]) {
        outcomes.push(await attempt(client.callTool("ask", { url: link })));
      }
      return { shown, outcomes };
    },
    verdict: ({ shown, outcomes }) => {
      const unsafe = shown.find((link) => /javascript:/i.test(link));
      check(!unsafe, `the host was handed ${unsafe}`);
      outcomes.forEach(settled);
      check(shown.length, "the https URL did not reach the host either");
    },
  }),
  ...inBothEras({
    name: "handler-throws",
    expect: "An onElicitation that throws ends that call, and the next call works.",
    script: asking(() => AGE_FORM),
    run: async ({ connect, url, attempt }) => {
      let asked = 0;
      const onElicitation = () => {
        asked++;
        throw new Error("bug in the host's form");
      };
      const client = await connect(url, { onElicitation });
      return {
        outcome: await attempt(client.callTool("ask", {})),
        next: await client.callTool("echo", { text: "hello" }),
        asked,
      };
    },
    verdict: ({ outcome, next, asked }, server) => {
      check(asked, "the form never reached the host");
      settled(outcome);
      check(!server.answers().some(({ action }) => action === "accept"), "the failure was sent as accept");
      saysText(next, "hello");
    },
  }),
  {
    name: "endless-input-required",
    expect: "A server that asks for input for ever gets an error after a bounded number of rounds.",
    server: () =>
      modern({
        on: {
          "tools/call": (x) =>
            x.reply({
              resultType: "input_required",
              inputRequests: { question: AGE_FORM },
              requestState: "more",
            }),
        },
      }),
    run: async ({ connect, url, attempt }) => {
      const client = await connect(url, {
        onElicitation: async () => ({ action: "accept", content: { age: 40 } }),
      });
      return attempt(client.callTool("ask", {}));
    },
    verdict: (outcome, server) => {
      rejected(outcome);
      check(server.answers().length, "never answered the first request");
    },
  },
];
