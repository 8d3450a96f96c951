import type { ClientOptions } from "../../types/options.js";
import { showForm } from "./form.js";
import { type Generate, reviewSampling } from "./sampling.js";
import { confirmUrl } from "./url.js";

/** Options of {@link dialogs}. */
export interface DialogsOptions {
  /** The name that your app knows the server by. Without it, the server's own is shown. */
  name?: string;
  /** Asks your model. Without it, the user writes the replies to sampling requests. */
  generate?: Generate;
}

/**
 * The three callbacks at once, to spread into the options of `connect()`.
 *
 * One dialog shows at a time, and none takes the focus from a user who is typing. Escape cancels or denies. They run
 * under a strict CSP with Trusted Types, and are safe to import in server rendering.
 *
 * | Element | Parts |
 * | --- | --- |
 * | `<mcp-dialog>`, whose `kind` is `form`, `url`, `sampling` or `approval` | `dialog`, `asker`, `server`, `waiting`, `title`, `body`, `code`, `warning`, `actions`, and those of a form |
 * | `<mcp-form>` | `field`, `error`, `suggestions`, `code`, `button`, `primary`, `quiet`, `small` |
 * | `<mcp-app>` | `frame`, `hosts`, `status`, `error` |
 */
export function dialogs(
  options: DialogsOptions = {},
): Required<Pick<ClientOptions, "onElicitForm" | "onElicitUrl" | "onSampling">> {
  return {
    onElicitForm: (request, context) => showForm(request, { ...context, ...options }),
    onElicitUrl: (request, context) => confirmUrl(request, { ...context, ...options }),
    onSampling: (request, context) => reviewSampling(request, { ...context, ...options }),
  };
}
