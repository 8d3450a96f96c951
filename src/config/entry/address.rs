//! How a server is reached: a URL with headers, or a program.

use crate::config::json::{Json, Mismatch, Section};
use crate::config::output::{Checked, Pairs, ServerLocation};
use crate::config::shell;
use crate::config::variables::{OwnEnv, Variables};
use serde::Deserialize;

/// What tells an entry from any other object. Reading it cannot fail on a value's type.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Outline<'a> {
    #[serde(borrow)]
    name: Option<Json<'a>>,
    #[serde(rename = "server_label")]
    label: Option<Json<'a>>,
    #[serde(rename = "type")]
    kind: Option<Json<'a>>,
    http_url: Option<Json<'a>>,
    #[serde(alias = "server_url")]
    server_url: Option<Json<'a>>,
    url: Option<Json<'a>>,
    uri: Option<Json<'a>>,
    command: Option<Json<'a>>,
    cmd: Option<Json<'a>>,
}

impl<'a> Outline<'a> {
    pub fn name(&self) -> Option<String> {
        self.name
            .or(self.label)?
            .text()
            .filter(|name| !name.trim().is_empty())
    }

    pub fn kind(&self) -> Option<String> {
        self.kind?.text()
    }

    pub fn url(&self) -> Option<Json<'a>> {
        let has_text = |url: &Json| url.text().is_some_and(|text| !text.trim().is_empty());
        [self.http_url, self.server_url, self.url, self.uri]
            .into_iter()
            .flatten()
            .find(has_text)
    }

    pub fn command(&self) -> Option<Json<'a>> {
        self.command.or(self.cmd)
    }

    pub fn has_address(&self) -> bool {
        self.url().is_some() || self.command().is_some()
    }

    pub fn is_local(&self) -> bool {
        let says_local = matches!(self.kind().as_deref(), Some("stdio" | "local"));
        self.command().is_some() && (says_local || self.url().is_none())
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RemoteFields<'a> {
    headers: Pairs,
    http_headers: Pairs,
    /// Codex: the name of a variable for each header.
    env_http_headers: Pairs,
    bearer_token_env_var: String,
    #[serde(alias = "authorization_token")]
    bearer_token: String,
    /// Continue: a bearer token. LibreChat has an object here.
    #[serde(borrow, rename = "apiKey")]
    api_key: Option<Json<'a>>,
    #[serde(rename = "requestOptions", alias = "requestInit")]
    request_options: Section<RequestOptions>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RequestOptions {
    headers: Pairs,
}

impl RemoteFields<'_> {
    pub fn endpoint(
        self,
        url: &str,
        variables: &mut Variables,
        env: OwnEnv,
    ) -> Checked<ServerLocation> {
        let mut headers = Pairs::default();
        if let Some(key) = self.api_key.and_then(Json::text) {
            set_bearer(&mut headers, &variables.expand(&key, "apiKey", env)?);
        }
        let written = [
            self.headers,
            self.http_headers,
            self.request_options.0.headers,
        ];
        for (name, value) in written.iter().flat_map(|members| &members.0) {
            headers.set_header(name, &variables.expand(value, "headers", env)?);
        }
        for (name, variable) in &self.env_http_headers.0 {
            headers.set_header(
                name,
                &variables.required(checked_name(variable, "env_http_headers")?),
            );
        }
        let token = match self.bearer_token_env_var.as_str() {
            "" => variables.expand(&self.bearer_token, "bearer_token", env)?,
            variable => variables.required(checked_name(variable, "bearer_token_env_var")?),
        };
        set_bearer(&mut headers, &token);
        let url = variables.expand(url, "url", env)?.trim().into();
        Ok(ServerLocation::Remote { url, headers })
    }
}

fn set_bearer(headers: &mut Pairs, token: &str) {
    if !token.trim().is_empty() {
        headers.set_header("Authorization", &format!("Bearer {token}"));
    }
}

/// People put the key itself where the name of its variable belongs, and a missing variable is named in a message.
fn checked_name<'a>(name: &'a str, key: &'static str) -> Checked<&'a str> {
    let is_identifier = name.chars().all(shell::is_in_identifier);
    let has = |test: fn(&u8) -> bool| name.as_bytes().iter().any(test);
    let looks_random = name.len() >= 16 && has(u8::is_ascii_lowercase) && has(u8::is_ascii_digit);
    if !is_identifier || looks_random {
        let mismatch = Mismatch::new("must hold the name of a variable, not its value");
        return Err(mismatch.under(key).into());
    }
    Ok(name)
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LocalFields<'a> {
    #[serde(borrow)]
    args: Option<Json<'a>>,
    env: Option<Pairs>,
    /// opencode, and Goose. People often write `env` beside it.
    #[serde(alias = "envs")]
    environment: Option<Pairs>,
    /// Codex forwards these from its own environment, if it has them.
    env_vars: Vec<Json<'a>>,
    /// Goose takes these from its keyring, and needs them.
    env_keys: Vec<String>,
    cwd: String,
}

impl LocalFields<'_> {
    pub fn env(&self, variables: &mut Variables) -> Checked<Pairs> {
        let mut env = Pairs::default();
        for item in &self.env_vars {
            let name = item.text_or_member("name");
            let name = name.ok_or(Mismatch::NOT_TEXT.under("env_vars"))?;
            if let Some(value) = variables.optional(&name) {
                env.set(&name, value);
            }
        }
        let written = self.environment.iter().chain(&self.env);
        for (name, value) in written.flat_map(|members| &members.0) {
            env.set(name, variables.expand(value, "env", OwnEnv::Ignored)?);
        }
        for name in &self.env_keys {
            if env.get(name).is_none() {
                env.set(name, variables.required(checked_name(name, "env_keys")?));
            }
        }
        Ok(env)
    }

    /// The command, then its arguments, as they are written.
    pub fn command_line(&self, command: Json) -> Checked<Vec<String>> {
        let mut words: Vec<String> = command.read_under("command")?;
        if let [line] = words.as_slice()
            && !command.is_list()
        {
            words = shell::words_of_command(line)?;
        }
        if let Some(args) = self.args {
            if !args.is_list() {
                return Err(Mismatch::NOT_LIST.under("args").into());
            }
            words.extend(args.read_under::<Vec<String>>("args")?);
        }
        Ok(words)
    }

    pub fn endpoint(
        &self,
        words: &[String],
        env: Pairs,
        variables: &mut Variables,
    ) -> Checked<ServerLocation> {
        let mut fill = |word: &str, key: &str| match variables.app.takes_commands_as_written() {
            true => Ok(word.into()),
            false => variables.expand(word, key, OwnEnv::Inherited(&env)),
        };
        let command = fill(words.first().map_or("", String::as_str), "command")?
            .trim()
            .to_string();
        let args: Vec<String> = words
            .iter()
            .skip(1)
            .map(|word| fill(word, "args"))
            .collect::<Checked<_>>()?;
        let cwd = fill(&self.cwd, "cwd")?;
        Ok(ServerLocation::Local {
            command,
            args: (self.args.is_some() || !args.is_empty()).then_some(args),
            env: (self.env.is_some() || self.environment.is_some() || !env.is_empty())
                .then_some(env),
            cwd: (!cwd.trim().is_empty()).then_some(cwd),
        })
    }
}
