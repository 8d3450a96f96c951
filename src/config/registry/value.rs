//! An argument, a header or a variable of a listing. Each has a fixed value, a default, or is up to the user.

use crate::config::json::{Json, Members};
use crate::config::output::Checked;
use crate::config::shell::is_in_identifier;
use crate::config::variables::{Input, Variables};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RegistryValue<'a> {
    #[serde(rename = "type")]
    kind: String,
    pub name: String,
    #[serde(alias = "value_hint")]
    value_hint: String,
    value: Option<String>,
    default: Option<String>,
    format: String,
    #[serde(borrow)]
    description: Option<Json<'a>>,
    #[serde(alias = "is_required")]
    is_required: bool,
    #[serde(alias = "is_secret")]
    is_secret: bool,
    choices: Vec<String>,
    /// Read only when they are used, and never their own, so that a file cannot nest them without end.
    variables: Members<Json<'a>>,
}

impl RegistryValue<'_> {
    /// `None` for an optional one that has no value.
    pub fn resolve(&self, variables: &mut Variables) -> Checked<Option<String>> {
        match &self.value {
            Some(template) => fill(template, &self.variables, self.is_required, variables),
            None => Ok(self.given(self.variable_name(), self.is_required, variables)),
        }
    }

    /// As `resolve`. Listings often leave out the declaration for `Bearer {key}`, which must not be sent as it is.
    pub fn resolve_credential(&self, variables: &mut Variables) -> Checked<Option<String>> {
        let template = self.value.as_deref().filter(|_| self.variables.is_empty());
        let Some((before, name, after)) = template.and_then(split_at_variable) else {
            return self.resolve(variables);
        };
        let value = self.given(name, self.is_required || self.is_secret, variables);
        Ok(value.map(|value| [before, &value, after].concat()))
    }

    pub fn is_named(&self) -> bool {
        self.kind == "named"
    }

    pub fn is_short_flag_alone(&self) -> bool {
        self.is_named() && self.name.len() == 2 && self.value.is_none() && self.default.is_none()
    }

    /// The words that an argument adds to the command line.
    pub fn words(&self, variables: &mut Variables) -> Checked<Vec<String>> {
        if !self.is_named() {
            return Ok(self.resolve(variables)?.into_iter().collect());
        }
        let flag = self.name.clone();
        // Nothing says what would follow it, as with `--rm`.
        let is_bare = self.value.is_none() && self.default.is_none() && self.description.is_none();
        if is_bare
            && self.format.is_empty()
            && self.value_hint.is_empty()
            && variables.optional(self.variable_name()).is_none()
        {
            return Ok(vec![flag]);
        }
        Ok(match self.resolve(variables)? {
            Some(value) if self.format == "boolean" && value == "true" => vec![flag],
            Some(value) if self.format == "boolean" && value == "false" => Vec::new(),
            Some(value) => vec![flag, value],
            None => Vec::new(),
        })
    }

    fn variable_name(&self) -> &str {
        let names = [self.value_hint.as_str(), self.name.trim_start_matches('-')];
        names
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or("argument")
    }

    fn given(&self, name: &str, is_required: bool, variables: &mut Variables) -> Option<String> {
        let value = variables.optional(name).or_else(|| self.default.clone());
        if value.is_none() && is_required {
            let mut needed = Input::new(name, self.description, self.is_secret).needed;
            needed.choices.clone_from(&self.choices);
            variables.note_missing(name, Some(needed));
        }
        value
    }
}

/// The text before the first `{name}` or `${name}`, that name, and the text after it.
fn split_at_variable(template: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = template.split_once('{')?;
    let (name, after) = rest.split_once('}')?;
    let is_in_name = |character| is_in_identifier(character) || character == '-';
    let is_name = !name.is_empty() && name.chars().all(is_in_name);
    is_name.then_some((before.trim_end_matches('$'), name, after))
}

/// Replaces each `{name}` that is declared. `None` if one of them has no value.
pub fn fill(
    template: &str,
    declared: &Members<Json>,
    is_required: bool,
    variables: &mut Variables,
) -> Checked<Option<String>> {
    let mut values = Vec::new();
    for (name, declaration) in declared
        .0
        .iter()
        .filter(|(name, _)| template.contains(&format!("{{{name}}}")))
    {
        let declaration: RegistryValue = declaration.read()?;
        let is_required = is_required || declaration.is_required;
        let value = declaration
            .value
            .clone()
            .or_else(|| declaration.given(name, is_required, variables));
        values.push((name.clone(), value));
    }
    let values = Members(values);

    let mut pieces = template.split('{');
    let mut result = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').unwrap_or_default();
        match values.get(name) {
            Some(Some(value)) => {
                variables.count_inserted(value)?;
                result.extend([value, rest]);
            }
            Some(None) => return Ok(None),
            None => result.extend(["{", piece]),
        }
    }
    Ok(Some(result))
}
