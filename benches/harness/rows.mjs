import { readdirSync } from "node:fs";

export const ROW_FILES = readdirSync(new URL("../rows", import.meta.url)).sort();

const modules = await Promise.all(ROW_FILES.map((file) => import(`../rows/${file}`)));

export const ROWS = modules.flatMap(({ rows }) => rows);
