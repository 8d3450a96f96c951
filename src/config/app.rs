//! The apps whose files differ in more than the names of keys.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum App {
    /// One of the many that write `mcpServers`: Claude, Cursor, Cline, Windsurf, Gemini CLI, Copilot CLI.
    Unknown,
    Codex,
    Continue,
    Goose,
    LibreChat,
    Opencode,
    VsCode,
    Zed,
}

impl App {
    /// Whether `$NAME` and `%NAME%` may be variables.
    pub fn has_bare_variables(self) -> bool {
        matches!(self, Self::Unknown | Self::Goose)
    }

    pub fn takes_commands_as_written(self) -> bool {
        self == Self::Codex
    }
}
