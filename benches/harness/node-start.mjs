// A fresh Node process that prints its time to a first result.
import { STDIO } from "../clients/stdio.mjs";
import { firstResult } from "../first-result.mjs";

const [name, url] = process.argv.slice(2);
// To find a local server's era, the official client starts it twice. It is faster in its default, the 2025 era.
const era = name === "official" && !url ? 2025 : undefined;
const start = performance.now();
const client = await import(`../clients/${name}/basic.mjs`);
const session = await firstResult(client, url ? client.http(url) : await STDIO[name](), { era });
console.log(performance.now() - start);
await session.close();
process.exit();
