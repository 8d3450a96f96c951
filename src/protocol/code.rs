//! JSON-RPC error codes.

pub const USER_REJECTED: i32 = -1;
pub const HEADER_MISMATCH: i32 = -32020;
pub const MISSING_CAPABILITY: i32 = -32021;
pub const UNSUPPORTED_VERSION: i32 = -32022;
pub const URL_ELICITATION_REQUIRED: i32 = -32042;
pub const INVALID_REQUEST: i32 = -32600;
pub const METHOD_NOT_FOUND: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL: i32 = -32603;
pub const PARSE_ERROR: i32 = -32700;

/// Whether a server gives this error in place of running a request.
pub fn is_rejection(code: i32) -> bool {
    matches!(
        code,
        PARSE_ERROR
            | INVALID_REQUEST
            | METHOD_NOT_FOUND
            | INVALID_PARAMS
            | HEADER_MISMATCH
            | MISSING_CAPABILITY
            | UNSUPPORTED_VERSION
            | URL_ELICITATION_REQUIRED
    )
}
