import { render } from "preact";
import { App } from "./components/app.js";
import { startChat } from "./state/chat.js";
import { followSettings } from "./state/server-changes.js";
import { startHost } from "./state/servers.js";
import { loadSite } from "./state/site.js";
import { messageOf } from "./text.js";

const root = document.querySelector("#app") as HTMLElement;
try {
  await Promise.all([loadSite().then(startHost).then(followSettings), startChat()]);
  render(<App />, root);
} catch (error) {
  render(
    <main class="empty">
      <p role="alert">The page could not start. {messageOf(error)}</p>
    </main>,
    root,
  );
}
