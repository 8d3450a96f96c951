import { test } from "node:test";
import { buildSite } from "../../www/build.mjs";
import { serveExample } from "../../www/examples/index.mjs";
import { serveFiles } from "../../www/server/files.mjs";
import { useBrowser } from "../ui/support/tab.mjs";
import { button, explore, sees } from "./support/site.mjs";

const openTab = useBrowser();

test("the built files work alone, from a folder of one origin, apps included", async (t) => {
  const files = [...(await buildSite())].map(([name, contents]) => [`chat/${name}`, contents]);
  const site = await serveFiles(new Map(files), { framedBy: "'self'" });
  const server = await serveExample({ era: "modern", pageOrigin: site.origin });
  t.after(site.stop);
  t.after(server.stop);
  const page = await openTab(t, `${site.origin}/chat/index.html`);
  await button(page, "Add your first server").click();
  await page.getByLabel("URL or config").fill(server.url);
  await button(page, "Add").click();
  await explore(page, "Tools", "Roll dice");
  await button(page, "Run").click();
  await sees(page.frameLocator("iframe").frameLocator("iframe"), /Total: \d+/);
});
