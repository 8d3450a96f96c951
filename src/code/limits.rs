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

impl ScriptLimits {
    /// What the model is told of a script that went past a limit. `None` if the worker's `cause` is not one.
    pub fn explain(&self, cause: &str) -> Option<String> {
        let passed = |amount, unit| format!("It passed its limit of {amount} {unit}.");
        Some(match cause {
            "cpu" => passed(self.cpu_ms, "ms of CPU time"),
            "memory" => passed(self.memory_bytes, "bytes of memory"),
            "calls" => passed(self.calls, "tool calls"),
            "logs" => passed(MAX_LOG_LENGTH, "characters of logged output"),
            "stack" => {
                "Stack overflow: its recursion passed the limit of several hundred levels.".into()
            }
            _ => return None,
        })
    }
}
