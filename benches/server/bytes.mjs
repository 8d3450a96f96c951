/** The pieces of a message from `createServer`, between `before` and `after`. A body is encoded only once. */
export function pieces(before, envelope, field, body, after) {
  body.bytes ??= Buffer.from(body.json);
  return [
    Buffer.from(`${before}${JSON.stringify(envelope).slice(0, -1)},"${field}":`),
    body.bytes,
    Buffer.from(`}${after}`),
  ];
}

/** Writes the pieces in one system call. */
export function writeAll(stream, all) {
  stream.cork();
  for (const piece of all) stream.write(piece);
  stream.uncork();
}
