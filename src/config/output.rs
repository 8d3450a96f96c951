//! What `parseConfig()` gives. The names are those of `pkg-template/host/types/config.ts`.

use super::json::Members;
use crate::glob;
use serde::{Serialize, Serializer};

#[derive(Debug, Default, PartialEq)]
pub struct ParsedConfig {
    /// By name, in the file's order.
    pub servers: Vec<(String, Server)>,
    pub problems: Vec<Problem>,
}

/// The error is why an entry is left out, as the end of a sentence. It quotes no value, since any may be a secret.
pub type Checked<T = ()> = Result<T, String>;

/// Names and values, in the order in which they were set.
pub type Pairs = Members<String>;

impl Pairs {
    pub fn set(&mut self, name: &str, value: String) {
        self.0.retain(|(other, _)| other != name);
        self.0.push((name.into(), value));
    }

    pub fn set_header(&mut self, name: &str, value: &str) {
        let name = name.trim();
        self.0
            .retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        // A no-break space comes along with text from a web page, and a server would refuse "Bearer" with one.
        self.set(name, value.trim().replace('\u{A0}', " "));
    }

    /// What follows `--header` on a command line.
    pub fn set_header_line(&mut self, line: &str) -> Checked {
        let (name, value) = line
            .split_once(':')
            .ok_or("--header must be followed by Name:value.")?;
        self.set_header(name, value);
        Ok(())
    }
}

impl Serialize for Pairs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum ServerLocation {
    Remote {
        url: String,
        #[serde(skip_serializing_if = "Pairs::is_empty")]
        headers: Pairs,
    },
    Local {
        command: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        args: Option<Vec<String>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        env: Option<Pairs>,
        #[serde(skip_serializing_if = "Option::is_none")]
        cwd: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Server {
    #[serde(flatten)]
    pub endpoint: ServerLocation,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub disabled: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lazy: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub include_tools: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exclude_tools: Vec<String>,
    /// In milliseconds, as is `startup_timeout`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub startup_timeout: Option<u32>,
}

impl Server {
    pub fn new(endpoint: ServerLocation) -> Self {
        Self {
            endpoint,
            disabled: false,
            lazy: false,
            include_tools: None,
            exclude_tools: Vec::new(),
            timeout: None,
            startup_timeout: None,
        }
    }

    /// Leaves on only the tools that are on now and that `names` has.
    pub fn limit_tools_to(&mut self, names: Vec<String>) {
        if names.iter().any(|name| name == "*") {
            return;
        }
        let covers =
            |list: &[String], name: &str| list.iter().any(|pattern| glob::matches(pattern, name));
        let mut kept = names.clone();
        if let Some(earlier) = self.include_tools.take() {
            kept.retain(|name| covers(&earlier, name));
            let narrower = |name: &String| covers(&names, name) && !names.contains(name);
            kept.extend(earlier.into_iter().filter(narrower));
        }
        kept.retain(|name| {
            !self
                .exclude_tools
                .iter()
                .any(|pattern| hides(pattern, name))
        });
        self.include_tools = Some(kept);
    }

    pub fn exclude_tool(&mut self, pattern: &str) {
        if let Some(included) = &mut self.include_tools
            && pattern.contains('*')
        {
            included.retain(|name| !hides(pattern, name));
        }
        self.exclude_tools.push(pattern.into());
    }

    /// Roughly the memory that it takes.
    pub fn weight(&self) -> usize {
        let of_pairs =
            |pairs: &Pairs| weight(pairs.0.iter().flat_map(|(name, value)| [name, value]));
        let of_endpoint = match &self.endpoint {
            ServerLocation::Remote { url, headers } => url.len() + of_pairs(headers),
            ServerLocation::Local {
                command,
                args,
                env,
                cwd,
            } => {
                let words = args.iter().flatten().chain(cwd);
                command.len() + weight(words) + env.as_ref().map_or(0, of_pairs)
            }
        };
        of_endpoint
            + weight(
                self.include_tools
                    .iter()
                    .flatten()
                    .chain(&self.exclude_tools),
            )
    }
}

/// The host lets a tool that is included by name through an excluding pattern, and no config file means that.
fn hides(excluding: &str, included: &str) -> bool {
    excluding != included && glob::matches(excluding, included)
}

fn weight<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.map(|text| text.len() + size_of::<String>()).sum()
}

/// A variable that the file describes, so that an app can ask the user for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct NeededInput {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub secret: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
}

/// What the user should know about a server that is kept.
pub struct Note {
    /// It follows the server's name in a sentence.
    pub predicate: String,
    pub client_id: Option<String>,
}

impl Note {
    pub fn new(predicate: impl Into<String>) -> Self {
        Self {
            predicate: predicate.into(),
            client_id: None,
        }
    }
}

#[derive(Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<NeededInput>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_id: Option<String>,
}

impl Problem {
    pub fn of_file(message: &str) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }

    /// `predicate` follows the server's name.
    pub fn of_server(name: &str, predicate: &str) -> Self {
        let message = format!("Server \"{name}\" {predicate}");
        Self {
            server: Some(name.into()),
            message,
            ..Self::default()
        }
    }

    pub fn at(title: &str, line: usize, column: usize, cause: &str) -> Self {
        Self {
            message: format!("{title} at line {line}, column {column}: {cause}"),
            line: line.try_into().ok(),
            column: column.try_into().ok(),
            ..Self::default()
        }
    }

    /// Roughly the memory that it takes.
    pub fn weight(&self) -> usize {
        let choices = self.inputs.iter().flat_map(|input| &input.choices);
        2 * self.message.len() + weight(self.missing.iter().chain(choices).chain(&self.client_id))
    }
}
