// Other work, at its usual size and at ten times that. None of it should be slower than a peer.
import * as inputs from "../inputs.mjs";
import {
  andTenTimes,
  blobs,
  checkedRows,
  connected,
  expect,
  largeArguments,
  over,
  repeated,
} from "../workloads.mjs";

function prompts(session, { size }) {
  const last = inputs.messages(size).at(-1).content.text;
  const get = () => session.getPrompt({ name: "conversation", arguments: { size: String(size) } });
  return repeated(4000 / size, get, ({ messages }) => expect(messages[size - 1].content.text, last));
}

const rounds =
  (name, answer) =>
  (session, { size }) => {
    const call = () => session.callTool({ name, arguments: { size } });
    return repeated(2000 / size, call, ({ content }) => expect(content[0].text, answer));
  };

const sampler = ({ size }) => ({
  onSampling({ messages }) {
    expect(messages.length, size);
    return { role: "assistant", model: "bench", content: { type: "text", text: "sampled" } };
  },
});

function formFiller({ size }) {
  const { content } = inputs.form(size);
  return { onElicit: () => ({ action: "accept", content }) };
}

const WORK = [
  {
    id: "arguments",
    title: "Arguments of # rows, over HTTP",
    size: 2000,
    prepare: connected(over.http, largeArguments),
  },
  {
    id: "prompt",
    title: "Prompt of # messages; in memory",
    size: 20,
    prepare: connected(over.memory(), prompts),
  },
  {
    id: "sampling",
    title: "Sampling round with # messages; in memory",
    size: 20,
    without: ["ai-sdk"],
    prepare: connected(over.memory(), rounds("sample", "sampled"), sampler),
  },
  {
    id: "form",
    title: "Elicitation round with # fields; in memory",
    size: 10,
    prepare: connected(over.memory(), rounds("elicit", "answer 0"), formFiller),
  },
  {
    id: "patterns",
    title: "# rows checked with a pattern, an enum and a union",
    size: 5000,
    without: ["ai-sdk"],
    prepare: checkedRows("strictRows"),
  },
  {
    id: "legacy-sse",
    title: "Result of # bytes over HTTP+SSE",
    size: 100_000,
    prepare: connected(over.sse, blobs(5)),
  },
  {
    id: "websocket",
    title: "Result of # bytes over WebSocket",
    size: 100_000,
    without: ["official", "ai-sdk"],
    prepare: connected(over.websocket, blobs(5)),
  },
  {
    id: "authorized",
    title: "Authorized call with a result of # bytes",
    size: 1000,
    prepare: connected(over.authorized, blobs(15)),
  },
];

export const rows = WORK.flatMap((row) =>
  andTenTimes({ ...row, section: "extra", target: [1, "best peer"] }),
);
