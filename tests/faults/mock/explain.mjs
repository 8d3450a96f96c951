// Adds a mock's request log to a failure, which is rarely understood without it.

export function withRequestLog(error, server) {
  const requests = server.log.slice(0, 30).join("\n  ");
  return new Error(`${error?.message}\nThe server saw:\n  ${requests}`, { cause: error });
}
