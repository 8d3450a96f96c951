//! What one script may use.

const MIB: u32 = 1024 * 1024;

/// With the engine's own, this stays well inside what a 32-bit module can address.
pub const MAX_MEMORY_BYTES: u32 = 1024 * MIB;
pub const MAX_LOG_LENGTH: u32 = 1_000_000;
/// Further calls wait their turn, so that a burst neither holds up the page nor floods a server.
pub const MAX_CALLS_AT_ONCE: usize = 32;

#[derive(Clone, Copy)]
pub struct ScriptLimits {
    pub cpu_ms: u32,
    pub memory_bytes: u32,
    pub calls: u32,
}

impl Default for ScriptLimits {
    fn default() -> Self {
        Self {
            cpu_ms: 5_000,
            memory_bytes: 128 * MIB,
            calls: 1_000,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScriptLimit {
    Cpu,
    Memory,
    Stack,
    Calls,
    Logs,
}

impl ScriptLimits {
    /// What the model is told of a script that went past `limit`.
    pub fn explain(&self, limit: ScriptLimit) -> String {
        match limit {
            ScriptLimit::Cpu => format!("It passed its limit of {} ms of CPU time.", self.cpu_ms),
            ScriptLimit::Memory => format!(
                "It passed its limit of {} bytes of memory.",
                self.memory_bytes
            ),
            ScriptLimit::Stack => {
                "Stack overflow: its recursion passed the limit of several hundred levels.".into()
            }
            ScriptLimit::Calls => format!("It passed its limit of {} tool calls.", self.calls),
            ScriptLimit::Logs => {
                format!("It passed its limit of {MAX_LOG_LENGTH} characters of logged output.")
            }
        }
    }
}
