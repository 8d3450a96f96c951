// A command-line tool on a machine that the user's browser cannot reach, as over SSH.
import { createInterface } from "node:readline/promises";
import { connect } from "mcp-wasm-client";
import { oauth } from "mcp-wasm-client/auth";
import { fileStore } from "mcp-wasm-client/node";

const [folder, server] = process.argv.slice(2);
const auth = oauth({
  // Nothing listens there. The browser shows an error, with the callback in its address bar.
  redirectUri: "http://127.0.0.1:8976/callback",
  store: fileStore(folder),
  async authorize(url, { signal }) {
    const terminal = createInterface({ input: process.stdin, output: process.stdout });
    const question = `Sign in at ${url}\nThen paste the address of the page that fails to load: `;
    return terminal.question(question, { signal }).finally(() => terminal.close());
  },
});

const client = await connect(server, { auth });
const { content } = await client.callTool({ name: "whoami" });
console.log(content[0].text);
await client.close();
