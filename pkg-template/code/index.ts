export { offerCode } from "./offer.js";
export { toolTypes } from "./tool-types.js";
export type * from "./types.js";
