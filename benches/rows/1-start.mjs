// The download, and the time from import to the first result.
const download = (id, title, rest) => ({ id, title, measure: "download", without: ["floor"], ...rest });
const pageStart = (id, title, rest) => ({
  id,
  title,
  measure: "pageStart",
  target: [0.6, "best peer"],
  ...rest,
});
const nodeStart = (id, title, transport) => ({ ...pageStart(id, title), measure: "nodeStart", transport });
const SIGNED_IN = { throttled: true, signedIn: true, target: [1, "best peer"] };

export const rows = [
  download("size", "Download without OAuth, gzip"),
  download("size-oauth", "Download with OAuth, gzip", { oauth: true }),
  download("size-brotli", "Download without OAuth, Brotli", { encoding: "brotli" }),
  download("size-brotli-oauth", "Download with OAuth, Brotli", { encoding: "brotli", oauth: true }),
  pageStart("start", "Import to first result"),
  pageStart("start-slow", "Import to first result, slow profile", { throttled: true }),
  pageStart("start-signed-in", "Import to first result, slow profile, signed in", SIGNED_IN),
  pageStart("start-resumed", "Import to first result, slow profile, signed in and resumed", {
    ...SIGNED_IN,
    resumed: true,
  }),
  nodeStart("node-start", "Node: import to first result, over stdio", "stdio"),
  nodeStart("node-start-http", "Node: import to first result, over HTTP", "http"),
].map((row) => ({ section: "start", ...row }));
