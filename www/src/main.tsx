import { render } from "preact";
import { App } from "./components/app.js";
import { keepFocusWithin } from "./focus.js";
import { startChat } from "./state/chat.js";
import { resumeRuns } from "./state/explored.js";
import { followSetups } from "./state/host-sync.js";
import { followHistory } from "./state/navigation.js";
import { followScriptsSwitch } from "./state/scripts.js";
import { startHost } from "./state/servers.js";
import { loadSite } from "./state/site.js";
import { messageOf } from "./text.js";

const root = document.querySelector("#app") as HTMLElement;
try {
  await loadSite();
  await startHost();
  followSetups();
  followScriptsSwitch();
  resumeRuns();
  await startChat();
  followHistory();
  keepFocusWithin(root);
  render(<App />, root);
} catch (error) {
  render(
    <main class="empty">
      <p role="alert">The page could not start. {messageOf(error)}</p>
    </main>,
    root,
  );
}
