export * from "./signed-in.mjs";

export const sse = (url) => ({ type: "sse", url });
