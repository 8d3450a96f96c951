// config.json, beside the page.

export let site: { examples: Record<string, string>; sandboxUrl: string; relayUrl?: string };

export async function loadSite() {
  site = await (await fetch("config.json")).json();
}

export const isExample = (name: string) => Object.hasOwn(site.examples, name);
