//! What the model asks for, read once from its call.

use crate::js::{Fields, JsValue, Result, error};

pub const LOAD: &str = "load_skill";
pub const READ: &str = "read_skill_file";
pub const FIND: &str = "find_skills";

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
    /// `params` are those of `tools/call`.
    pub fn read(params: &JsValue) -> Result<Self> {
        let params = Fields::of(params, "params")?;
        let arguments = params.nested("arguments")?;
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
        match params.string("name")?.as_deref() {
            Some(FIND) => Ok(Self::Find {
                query: argument("query")?,
            }),
            Some(LOAD) => Ok(Self::Load(skill()?)),
            Some(READ) => Ok(Self::Read {
                skill: skill()?,
                path: argument("path")?,
            }),
            _ => Err(error!(Usage, "There is no such tool.")),
        }
    }
}
