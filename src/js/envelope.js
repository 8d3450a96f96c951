// An object literal has its shape ready, and is several times faster than adding fields one by one.

/** @type {(id: number, method: string, params: object) => object} */
export const requestEnvelope = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });
