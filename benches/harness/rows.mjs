import { readdirSync } from "node:fs";

const FILES = readdirSync(new URL("../rows", import.meta.url)).sort();

export const PAGE_ROW_FILES = FILES.filter((file) => !file.endsWith(".node.mjs"));

const modules = await Promise.all(FILES.map((file) => import(`../rows/${file}`)));

export const ROWS = modules.flatMap(({ rows }) => rows);
