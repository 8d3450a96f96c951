//! What the model asks for, read once from its call.

use crate::js::{Fields, JsValue, Result, error};

pub const LOAD: &str = "load_skill";
pub const READ: &str = "read_skill_file";
pub const FIND: &str = "find_skills";
pub const TOOL_NAMES: [&str; 3] = [LOAD, READ, FIND];

const MAX_ARGUMENT_LENGTH: u32 = 8 * 1024;

pub enum SkillRequest {
    Find { query: String },
    Load(SkillName),
    Read { skill: SkillName, path: String },
}

pub struct SkillName {
    pub server: String,
    /// The skill's name or its URI.
    pub label: String,
}

impl SkillRequest {
    pub fn read(tool: &str, arguments: &JsValue) -> Result<Self> {
        let arguments = Fields::of(arguments, "arguments")?;
        let argument = |name| {
            let text = arguments
                .text(name)?
                .filter(|text| text.length() <= MAX_ARGUMENT_LENGTH);
            text.map(String::from)
                .ok_or_else(|| error!(Usage, "{} must be a short string.", name))
        };
        let skill = || -> Result<_> {
            Ok(SkillName {
                server: argument("server")?,
                label: argument("skill")?,
            })
        };
        match tool {
            FIND => Ok(Self::Find {
                query: argument("query")?,
            }),
            LOAD => Ok(Self::Load(skill()?)),
            READ => Ok(Self::Read {
                skill: skill()?,
                path: argument("path")?,
            }),
            _ => Err(error!(Usage, "There is no such tool.")),
        }
    }
}
