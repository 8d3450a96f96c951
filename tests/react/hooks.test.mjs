// The hooks in React's development build, under StrictMode, against real servers.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { useHost, useServers, useTools } from "mcp-wasm-client/react";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { serveHttp } from "../servers/http.mjs";
import { serveApp } from "../support/page.mjs";
import { sees, useBrowser } from "../ui/support/tab.mjs";

const site = await serveApp(`
  import { useHost, useServers, useTools } from "mcp-wasm-client/react";
  import { Activity, Component, createElement as h, StrictMode } from "react";
  import { createRoot, hydrateRoot } from "react-dom/client";

  class Options {
    headers() { return { "x-from": "class" }; }
  }
  // Every option is new at each render, as when it is written inline.
  function App({ servers, answer, name = "Ada", hasClass, user, hasFunctions }) {
    const host = useHost({
      servers: hasFunctions ? { app: { functions: { echo: { execute: () => name } } } } : structuredClone(servers),
      user,
      approve: () => answer,
      clientOptions: hasClass ? new Options() : { onElicitForm: () => ({ action: "accept", content: { name } }) },
    });
    const [states, tools] = [useServers(host), useTools(host)];
    Object.assign(globalThis, { host, tools });
    const echo = tools.find(({ tool }) => tool.name === "echo");
    const words = [...states.map(({ name, status }) => name + " " + status), echo?.enabled && "on", echo?.alwaysAllowed && "always"];
    return h("p", null, "[" + words.filter(Boolean).join(", ") + "]");
  }
  class Boundary extends Component {
    state = {};
    static getDerivedStateFromError = (error) => ({ error });
    render() { return this.state.error ? "Caught " + this.state.error.kind : this.props.children; }
  }
  const container = document.body.appendChild(document.createElement("main"));
  const tree = (props) => h(StrictMode, null, h(Boundary, null, h(Activity, { mode: props.mode }, h(App, props))));
  globalThis.render = (props) => (globalThis.root ??= createRoot(container)).render(tree(props));
  globalThis.hydrate = (html, props) => {
    container.innerHTML = html;
    globalThis.root = hydrateRoot(container, h(StrictMode, null, h(App, props)));
  };
`);
after(site.stop);
const openTab = useBrowser();

async function setUp(t) {
  const server = await serveHttp({ revision: "2025-11-25" });
  t.after(server.stop);
  const page = await openTab(t, site.origin);
  const render = (props) => page.evaluate((props) => render(props), props);
  return { server, page, render, servers: { shop: { url: server.url } } };
}

async function sessionsEnded({ sessions }) {
  while (sessions.size > 0) await new Promise((resolve) => setTimeout(resolve, 20));
}

test("StrictMode and new options at each render make one connection, which ends with the component", async (t) => {
  const { server, page, render, servers } = await setUp(t);
  await render({ servers, answer: false });
  await sees(page, "[shop connected, on]");
  const call = (name, values) =>
    page.evaluate(
      ([name, values]) =>
        host.callTool({ server: "shop", name, arguments: values }).then(JSON.stringify, ({ kind }) => kind),
      [name, values],
    );
  const before = await page.evaluateHandle(() => tools);
  assert.equal(await call("echo", {}), "denied");
  assert.equal(await page.evaluate((before) => before === tools, before), true);

  await render({ servers, answer: "always", name: "Grace" });
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  await call("echo", {});
  await sees(page, "[shop connected, on, always]");
  await page.evaluate(() => host.forgetApproval("shop"));
  await sees(page, "[shop connected, on]");
  const form = {
    message: "Who?",
    requestedSchema: { type: "object", properties: { name: { type: "string" } } },
  };
  assert.match(await call("ask", { rounds: [[{ method: "elicitation/create", params: form }]] }), /Grace/);
  assert.equal(server.messages("initialize").length, 1);
  await page.evaluate(() => root.unmount());
  await sessionsEnded(server);
});

test("servers that are added, changed and removed leave the others, and the user's switches, alone", async (t) => {
  const { server, page, render, servers } = await setUp(t);
  await render({ servers });
  await sees(page, "[shop connected, on]");
  await page.evaluate(() => host.setToolEnabled("shop", "echo", false));
  await sees(page, "[shop connected]");
  await render({ servers: { ...servers, depot: { url: server.url, disabled: true } } });
  await sees(page, "[shop connected, depot disabled]");
  await render({ servers: { depot: { url: server.url } } });
  await sees(page, "[depot connected, on]");
  assert.equal(server.messages("initialize").length, 2);
});

test("passing a server's own config back, or switching it off and on, keeps its approvals", async (t) => {
  const { server, page, render, servers } = await setUp(t);
  await render({ servers, answer: "always" });
  await sees(page, "[shop connected, on]");
  const shop = await page.evaluate(async () => {
    await host.callTool({ server: "shop", name: "echo" });
    host.setToolEnabled("shop", "ask", false);
    return host.servers()[0].config;
  });
  await render({ servers: { shop, depot: { url: server.url, disabled: true } } });
  await sees(page, "[shop connected, depot disabled, on, always]");
  assert.equal(server.messages("initialize").length, 1);
  await render({ servers: { shop: { ...shop, disabled: true } } });
  await sees(page, "[shop disabled]");
  await render({ servers: { shop } });
  await sees(page, "[shop connected, on, always]");
});

test("a tree that is hidden closes its host, and has a new one when it is shown", async (t) => {
  const { server, page, render, servers } = await setUp(t);
  await render({ servers });
  await sees(page, "[shop connected, on]");
  await render({ servers, mode: "hidden" });
  await sessionsEnded(server);
  await render({ servers, mode: "visible" });
  await sees(page, "[shop connected, on]");
  assert.equal(server.sessions.size, 1);
});

test("a host whose component went while it was connecting is closed", async (t) => {
  const { server, page, render, servers } = await setUp(t);
  const held = Promise.withResolvers();
  await page.route(server.url, (route) => held.resolve(route), { times: 1 });
  await render({ servers });
  const route = await held.promise;
  await page.evaluate(() => root.unmount());
  await Promise.all([page.waitForRequest((request) => request.method() === "DELETE"), route.continue()]);
  await sessionsEnded(server);
});

test("invalid options reach the error boundary", async (t) => {
  const { page, render } = await setUp(t);
  await render({ servers: 5 });
  await sees(page, "Caught usage");
});

test("server rendering connects to nothing, and its markup hydrates", async (t) => {
  const { server, page, servers } = await setUp(t);
  function App() {
    const host = useHost({ servers, approve: () => true });
    return createElement("p", null, `[${[...useServers(host), ...useTools(host)]}]`);
  }
  const html = renderToString(createElement(App));
  assert.equal(html, "<p>[]</p>");
  await page.evaluate(([html, servers]) => hydrate(html, { servers }), [html, servers]);
  await sees(page, "[shop connected, on]");
  assert.equal(server.messages("initialize").length, 1);
});

test("clientOptions may be an instance of a class", async (t) => {
  const { server, page, render, servers } = await setUp(t);
  await render({ servers, hasClass: true });
  await sees(page, "[shop connected, on]");
  assert.deepEqual([...new Set(server.requests.map(({ headers }) => headers["x-from"]))], ["class"]);
});

test("another user gets another host, and the app's functions are the latest", async (t) => {
  const { page, render } = await setUp(t);
  const call = () =>
    page.evaluate(async () => (await host.callTool({ server: "app", name: "echo" })).content[0].text);
  const props = { hasFunctions: true, answer: "always", user: "ada" };
  await render(props);
  await sees(page, "[app connected, on]");
  assert.equal(await call(), "Ada");
  await render({ ...props, name: "Countess" });
  await sees(page, "[app connected, on, always]");
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  assert.equal(await call(), "Countess");
  await render({ ...props, user: "grace" });
  await sees(page, "[app connected, on]");
});
