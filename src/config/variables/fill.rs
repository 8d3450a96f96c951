//! Fills in one entry's placeholders, and notes those that have no value.

use super::bare::{self, Reading};
use super::inputs::Input;
use super::placeholder::{Placeholder, PlaceholderForm};
use crate::config::app::App;
use crate::config::output::{Checked, NeededInput, Pairs, Problem};

const MAX_INSERTED_BYTES: usize = 1024 * 1024;
const MAX_MISSING: usize = 100;

/// What the entry's own `env` means for a placeholder.
#[derive(Clone, Copy)]
pub enum OwnEnv<'a> {
    Ignored,
    /// The process gets it, and may expand the placeholder itself.
    Inherited(&'a Pairs),
    /// No process is started, so the expansion is done here.
    Applied(&'a Pairs),
}

pub struct Variables<'a> {
    pub app: App,
    pub supplied: &'a dyn Fn(&str) -> Option<String>,
    file_inputs: &'a [Input],
    /// LibreChat describes variables in the entry that uses them.
    pub entry_inputs: Vec<Input>,
    missing: Vec<String>,
    described: Vec<NeededInput>,
    inserted_bytes: usize,
    is_in_input_default: bool,
}

impl<'a> Variables<'a> {
    pub fn new(
        app: App,
        supplied: &'a dyn Fn(&str) -> Option<String>,
        file_inputs: &'a [Input],
    ) -> Self {
        Self {
            app,
            supplied,
            file_inputs,
            entry_inputs: Vec::new(),
            missing: Vec::new(),
            described: Vec::new(),
            inserted_bytes: 0,
            is_in_input_default: false,
        }
    }

    /// For comparing a server with a file's rules, in which only braces make a placeholder.
    pub fn for_rules(supplied: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self::new(App::VsCode, supplied, &[])
    }

    pub fn optional(&self, name: &str) -> Option<String> {
        (self.supplied)(name)
    }

    pub fn home(&self) -> Option<String> {
        let with_value = |name| self.optional(name).filter(|home| !home.is_empty());
        with_value("HOME").or_else(|| with_value("USERPROFILE"))
    }

    /// Empty if there is no value, in which case the entry will be left out.
    pub fn required(&mut self, name: &str) -> String {
        self.optional(name).unwrap_or_else(|| {
            self.note_missing(name, None);
            String::new()
        })
    }

    pub fn note_missing(&mut self, name: &str, described: Option<NeededInput>) {
        if self.missing.len() < MAX_MISSING && !self.missing.iter().any(|other| other == name) {
            self.missing.push(name.into());
            self.described.extend(described);
        }
    }

    /// Why `server` is left out, if a variable has no value.
    pub fn into_problem(self, server: &str) -> Option<Problem> {
        let with_description = |name: &String| {
            let input = self.described.iter().find(|input| input.name == *name);
            match input.and_then(|input| input.description.as_ref()) {
                Some(description) => format!("{name} ({description})"),
                None => name.clone(),
            }
        };
        let names: Vec<String> = self.missing.iter().map(with_description).collect();
        let predicate = format!("was left out: no value was given for {}.", names.join(", "));
        let problem = Problem {
            missing: self.missing,
            inputs: self.described,
            ..Problem::of_server(server, &predicate)
        };
        (!names.is_empty()).then_some(problem)
    }

    /// Values are inserted once: a `$` within one stays as it is. `key` is where the text stands in the entry.
    pub fn expand(&mut self, text: &str, key: &str, env: OwnEnv) -> Checked<String> {
        let mut result = String::new();
        let mut copied = 0;
        for (start, _) in text.match_indices(['$', '{', '%']) {
            if start < copied {
                continue;
            }
            let (before, rest) = text.split_at(start);
            let Some(placeholder) = Placeholder::at_start_of(rest, self.app) else {
                continue;
            };
            let value = self.supplied_value(&placeholder, env);
            let is_left_to_process =
                matches!(env, OwnEnv::Inherited(env) if env.get(placeholder.name).is_some());
            if value.is_none() && is_left_to_process {
                continue;
            }
            if placeholder.form != PlaceholderForm::Marked {
                let (_, after) = rest.split_at(placeholder.length);
                match bare::reading(before, &placeholder, after, value.is_some()) {
                    Reading::Variable => {}
                    Reading::Text => continue,
                    Reading::Unclear => return Err(unclear(key)),
                }
            }
            let value = self.or_default(value, &placeholder, key, env)?;
            self.count_inserted(&value)?;
            result.push_str(before.split_at(copied).1);
            result.push_str(&value);
            copied = start + placeholder.length;
        }
        Ok(result + text.split_at(copied).1)
    }

    /// As `expand`, but a text with a variable that has no value stays as it is.
    pub fn expand_if_known(&mut self, text: &mut String) {
        let expanded = self.expand(text, "", OwnEnv::Ignored);
        if let (Ok(expanded), []) = (expanded, std::mem::take(&mut self.missing).as_slice()) {
            *text = expanded;
        }
    }

    /// A short file could otherwise repeat a long value until memory runs out.
    pub fn count_inserted(&mut self, value: &str) -> Checked {
        self.inserted_bytes += value.len();
        match self.inserted_bytes > MAX_INSERTED_BYTES {
            true => Err("its variables come to over 1 MB.".into()),
            false => Ok(()),
        }
    }

    fn supplied_value(&self, placeholder: &Placeholder, env: OwnEnv) -> Option<String> {
        if let OwnEnv::Applied(env) = env
            && let Some(value) = env.get(placeholder.name)
        {
            return Some(value.into());
        }
        let name = placeholder.short_name();
        let supplied = self
            .optional(placeholder.name)
            .or_else(|| self.optional(name));
        supplied.or_else(|| match name {
            "userHome" => self.home(),
            "/" | "pathSeparator" => Some("/".into()),
            // Windows ignores case.
            _ if placeholder.form == PlaceholderForm::Percent => {
                self.optional(&name.to_ascii_uppercase())
            }
            _ => None,
        })
    }

    fn or_default(
        &mut self,
        value: Option<String>,
        placeholder: &Placeholder,
        key: &str,
        env: OwnEnv,
    ) -> Checked<String> {
        match (value, placeholder.default) {
            (Some(value), None) => Ok(value),
            (Some(value), Some(_)) if !value.is_empty() => Ok(value),
            (_, Some(default)) if default.contains("${") => self.expand(default, key, env),
            (_, Some(default)) => Ok(default.into()),
            (None, None) => self.input_default(placeholder, key),
        }
    }

    fn input_default(&mut self, placeholder: &Placeholder, key: &str) -> Checked<String> {
        let name = placeholder.short_name();
        let inputs = match placeholder.name.starts_with("input:") {
            true => self.file_inputs,
            false => &self.entry_inputs,
        };
        let input = inputs.iter().find(|input| input.needed.name == name);
        match input.and_then(|input| input.default.clone()) {
            // A default may use `${workspaceFolder}`, but not the default of another input.
            Some(default) if !self.is_in_input_default => {
                self.count_inserted(&default)?;
                self.is_in_input_default = true;
                let value = self.expand(&default, key, OwnEnv::Ignored);
                self.is_in_input_default = false;
                value
            }
            _ if self.missing.iter().any(|other| other == name) => Ok(String::new()),
            _ => {
                self.note_missing(name, input.map(|input| input.needed.clone()));
                Ok(String::new())
            }
        }
    }
}

fn unclear(key: &str) -> String {
    format!(
        "\"{key}\" has a $ that may begin a variable or a password. Write ${{NAME}} there, and supply the value."
    )
}
