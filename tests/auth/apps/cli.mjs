// A command-line tool that asks each of its servers who the user is.
import { connect } from "mcp-wasm-client";
import { oauth } from "mcp-wasm-client/auth";
import { fileStore, loopback } from "mcp-wasm-client/node";

const [folder, ...servers] = process.argv.slice(2);
const auth = oauth({
  ...(await loopback({ open: (url) => console.log(url.href) })),
  store: fileStore(folder),
});

const clients = await Promise.all(servers.map((server) => connect(server, { auth })));
for (const client of clients) {
  const { content } = await client.callTool({ name: "whoami" });
  console.log(content[0].text);
  await client.close();
}
