// The CORS headers of docs/troubleshooting.md are enough.
import { readFileSync } from "node:fs";
import { check, saysText } from "../check.mjs";
import { inBothEras } from "../eras.mjs";

const page = readFileSync(new URL("../../../../docs/troubleshooting.md", import.meta.url), "utf8");
const documented = (name) => page.match(new RegExp(`^Access-Control-${name}: (.*)`, "m"))[1];

export default inBothEras({
  name: "documented-cors",
  expect: "A token, calls, notifications and close() all work, in the server's own revision.",
  script: {
    cors: {
      allow: [documented("Allow-Headers")],
      expose: [documented("Expose-Headers")],
      methods: documented("Allow-Methods"),
    },
  },
  run: async ({ connect, url, server, until }) => {
    let changes = 0;
    const client = await connect(url, {
      headers: { Authorization: "Bearer key" },
      onToolsChanged: () => changes++,
    });
    const heard = await until(() => server("announceTools").then(() => changes));
    const result = await client.callTool("echo", { text: "hello" });
    await client.close();
    return { heard, result };
  },
  verdict({ heard, result }, server) {
    saysText(result, "hello");
    check(heard, "no change was heard");
    check(server.seen("tools/call")[0].headers["mcp-protocol-version"], "a header had to be dropped");
  },
});
