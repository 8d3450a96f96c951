export type { AppConnection, AppViewOptions } from "./app/options.js";
export { APPS_EXTENSION, createAppView, hasApp } from "./app/view.js";
export { approveTool, type PendingCall, type PendingCallContext } from "./dialogs/approval.js";
export { type DialogsOptions, dialogs } from "./dialogs/callbacks.js";
export { showForm } from "./dialogs/form.js";
export type { DialogContext } from "./dialogs/queue.js";
export { type Generate, reviewSampling, type SamplingContext } from "./dialogs/sampling.js";
export { confirmUrl, type UrlRequest } from "./dialogs/url.js";
export { createForm, type FormOptions } from "./form/element.js";
