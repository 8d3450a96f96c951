// A fresh Node process that prints its time to a first result.
import { STDIO } from "../clients/stdio.mjs";
import { timeToFirstResult } from "../first-result.mjs";

const [name, url] = process.argv.slice(2);
const { elapsed, close } = await timeToFirstResult(async () => {
  const { connect, http } = await import(`../clients/${name}/basic.mjs`);
  return { connect, transport: url ? http(url) : await STDIO[name]() };
});
console.log(elapsed);
await close();
process.exit();
