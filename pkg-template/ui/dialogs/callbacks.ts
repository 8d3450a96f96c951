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

/** The three callbacks at once, to spread into the options of `connect()`. */
export function dialogs(
  options: DialogsOptions = {},
): Required<Pick<ClientOptions, "onElicitForm" | "onElicitUrl" | "onSampling">> {
  return {
    onElicitForm: (request, context) => showForm(request, { ...context, ...options }),
    onElicitUrl: (request, context) => confirmUrl(request, { ...context, ...options }),
    onSampling: (request, context) => reviewSampling(request, { ...context, ...options }),
  };
}
