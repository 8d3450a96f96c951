import { http } from "./basic.mjs";

export * from "./basic.mjs";

export const authorized = (url) => http(url, undefined, { authorization: "Bearer bench" });
