import { askAs } from "./many-users.js";

console.log(JSON.stringify(await Promise.all(process.argv.slice(2).map((name) => askAs(name)))));
