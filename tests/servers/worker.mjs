// The workshop in a web worker, whose name is the revision.
import { portEnd, serveChannel } from "./channel.mjs";
import { workshop } from "./workshop.mjs";

const revision = self.name;
serveChannel(portEnd(self), revision, workshop({ revision }));
