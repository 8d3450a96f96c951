//! A file as valid JSON text.

use super::detect::Syntax;
use super::position::problem_at;
use super::{jsonc, toml, yaml};
use crate::config::json::Json;
use crate::config::output::Problem;

pub struct ConfigDocument<'a> {
    pub syntax: Syntax,
    text: &'a str,
    json: String,
}

impl<'a> ConfigDocument<'a> {
    pub fn read(text: &'a str, syntax: Syntax) -> Result<Self, Problem> {
        let json = match syntax {
            Syntax::Json => jsonc::to_json(text, false),
            Syntax::JsonMembers => jsonc::to_json(text, true),
            Syntax::Toml => toml::to_json(text),
            Syntax::Yaml => yaml::to_json(text),
        }?;
        Ok(Self { syntax, text, json })
    }

    pub fn root(&self) -> Json<'_> {
        Json::already_checked(self.json.trim())
    }

    /// Only JSON can repeat a name. The other syntaxes refuse it.
    pub fn repeated_name(&self, name: Json) -> Problem {
        let offset = name.source().as_ptr().addr() - self.json.as_ptr().addr();
        let added_brace = usize::from(self.syntax == Syntax::JsonMembers);
        let cause = format!(
            "{} appears twice, and only this one is used.",
            name.source()
        );
        problem_at("Repeated name", self.text, offset - added_brace, &cause)
    }
}
