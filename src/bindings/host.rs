//! The exports of the host module.
