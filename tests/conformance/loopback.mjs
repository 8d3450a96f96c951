// Preloaded into the conformance suite, whose servers would otherwise listen on every interface.
import { Server } from "node:net";

const { listen } = Server.prototype;

// Naming a host makes binding wait for a lookup, and the suite reads the port at once. `_listen2` is what
// `listen` calls to bind, and Node keeps it for those who wrap it.
const { _listen2: bind } = Server.prototype;
Server.prototype._listen2 = function (address, port, family, ...rest) {
  return bind.call(this, address ?? "127.0.0.1", port, address ? family : 4, ...rest);
};

Server.prototype.listen = function (...args) {
  listen.apply(this, args);
  const bound = this.address()?.address;
  if (bound && bound !== "127.0.0.1") {
    console.error(`A conformance server bound ${bound}, which is not loopback.`);
    process.exit(1);
  }
  return this;
};
