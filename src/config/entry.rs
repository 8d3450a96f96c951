//! One entry of a file, in any app's spelling, as a `ServerConfig`.

use super::variables::{Dialect, Env, Variables};
use super::{Checked, mcp_remote, settings};
use crate::js::collections::{as_list, is_list, only_if, set_header, unless_empty};
use crate::js::strings::Strings;
use crate::js::{JsValue, Json, parse_url};
use crate::{array, object, text};

/// For the arguments, the variables and the headers of one server.
const MAX_ITEMS: usize = 1000;

pub fn url_of(raw: &JsValue) -> JsValue {
    ["httpUrl", "serverUrl", "url"]
        .iter()
        .map(|key| raw.get(key))
        .find(Strings::has_text)
        .unwrap_or_default()
}

pub fn is_entry(raw: &JsValue) -> bool {
    url_of(raw).is_present() || raw.get("command").is_string() || is_list(&raw.get("command"))
}

/// `notes` receives what the user should know about an entry that is kept.
pub fn read(
    raw: &JsValue,
    variables: &Variables,
    file_unit: Option<f64>,
    notes: &JsValue,
) -> Checked {
    let raw = &if raw.get("transport").is_record() {
        raw.merged(&raw.get("transport"))
    } else {
        raw.clone()
    };
    if !is_entry(raw) {
        return Err(text!("it needs a \"url\" or a \"command\"."));
    }
    for key in [
        "command",
        "args",
        "env",
        "headers",
        "http_headers",
        "env_http_headers",
    ] {
        if raw.get(key).keys().count() > MAX_ITEMS {
            return Err(text!("\"{}\" has over {} items.", key, MAX_ITEMS));
        }
    }
    let says_local = raw.get("type").matches("^(stdio|local)$") && raw.has("command");
    let config = if url_of(raw).is_present() && !says_local {
        remote(raw, variables)
    } else {
        local(raw, variables)
    }?;
    if config.has("url") {
        check_remote(&config)?;
    }
    settings::apply(raw, &config, file_unit, notes)?;
    for key in ["envFile", "headersHelper"] {
        if raw.has(key) {
            notes.push(&text!(
                "has \"{}\", which is not followed. Put its values in the entry.",
                key
            ));
        }
    }
    Ok(config)
}

fn remote(raw: &JsValue, variables: &Variables) -> Checked {
    let headers = object! {};
    for key in ["headers", "http_headers"] {
        let given = text_map(raw, key, variables)?;
        given
            .keys()
            .for_each(|name| set_header(&headers, &name.trimmed(), &given.get_key(&name)));
    }
    let from_env = text_map(raw, "env_http_headers", variables)?;
    for name in from_env.keys() {
        set_header(
            &headers,
            &name,
            &variables.required(&from_env.get_key(&name)),
        );
    }
    let token_variable = raw.get("bearer_token_env_var");
    let token = if token_variable.has_text() {
        variables.required(&token_variable)
    } else {
        variables.expand(&raw.get("bearer_token"), Env::None)
    };
    if token.has_text() {
        set_header(
            &headers,
            &text!("Authorization"),
            &text!("Bearer {}", token),
        );
    }
    let url = variables
        .expand(&as_text(&url_of(raw), "url")?, Env::None)
        .trimmed();
    Ok(object! { "url" => url, "headers" => unless_empty(headers) })
}

/// Messages leave values out, since they often hold a key.
fn check_remote(config: &JsValue) -> Checked<()> {
    let url = parse_url(&config.get("url"), &JsValue::UNDEFINED).unwrap_or_default();
    if !url.get("protocol").matches("^https?:$") {
        return Err(text!(
            "its URL must be a whole address that starts with https:// or http://."
        ));
    }
    let headers = config.get("headers");
    for name in headers.keys() {
        // A no-break space comes along with text from a web page, and a server would refuse "Bearer" with one.
        let value = headers.get_key(&name).replaced("\u{A0}", &" ").trimmed();
        headers.set_key(&name, &value);
        if !name.matches(r"^[\w!#$%&'*+.^`|~-]+$") || value.matches_strictly(r"[^\t -~\xA0-\xFF]") {
            return Err(text!(
                "the header \"{}\" has a character that HTTP does not allow.",
                name
            ));
        }
    }
    Ok(())
}

fn local(raw: &JsValue, variables: &Variables) -> Checked {
    let env = object! {};
    // Codex forwards these from its own environment, if it has them.
    for item in as_list(&raw.get("env_vars")).items() {
        let name = item.get("name").or(&item);
        if variables.optional(&name).is_present() {
            env.set_key(&name, &variables.optional(&name));
        }
    }
    let env = env.merged(&text_map(raw, "env", variables)?);
    let written = command_line(raw)?;
    if let Some(arguments) = mcp_remote::arguments(&written) {
        return mcp_remote::unwrap(&arguments, &|word| {
            variables.expand(word, Env::Applied(&env))
        });
    }
    let fill = |word: JsValue| match variables.dialect {
        Dialect::Codex => word,
        _ => variables.expand(&word, Env::Inherited(&env)),
    };
    let words = array![];
    written.items().for_each(|word| words.push(&fill(word)));
    let command = words.ask("shift", array![]).trimmed();
    if !command.has_text() {
        return Err(text!("its \"command\" is empty."));
    }
    let cwd = only_if(
        raw.get("cwd").has_text(),
        fill(as_text(&raw.get("cwd").or(&""), "cwd")?),
    );
    let args = only_if(words.count() > 0 || raw.has("args"), words);
    let env = if raw.has("env") {
        env
    } else {
        unless_empty(env)
    };
    Ok(object! { "command" => command, "args" => args, "env" => env, "cwd" => cwd })
}

/// The command, then its arguments.
fn command_line(raw: &JsValue) -> Checked {
    let (command, args) = (raw.get("command"), raw.get("args"));
    if args.is_present() && !is_list(&args) {
        return Err(text!(
            "\"args\" must be a list, such as [\"-y\", \"name\"]."
        ));
    }
    let words = array![];
    // Cursor takes a whole line as the command. A path with a space in it has a slash before that space.
    if command.matches(r"^\s*[\w.\-]+ +\S") {
        for word in command.capture_all(r#"(?:"[^"]*"|'[^']*'|\S)+"#) {
            words.push(
                &as_text(&word.at(0), "command")?.replaced(r#""([^"]*)"|'([^']*)'"#, &"$1$2"),
            );
        }
    } else {
        for word in as_list(&command).items() {
            words.push(&as_text(&word, "command")?);
        }
    }
    for word in args.items() {
        words.push(&as_text(&word, "args")?);
    }
    Ok(words)
}

fn text_map(raw: &JsValue, key: &'static str, variables: &Variables) -> Checked {
    let (given, map) = (raw.get(key), object! {});
    if given.is_present() && !given.is_record() {
        return Err(text!("\"{}\" must be an object of names and values.", key));
    }
    for name in given.keys() {
        let value = given.get_key(&name);
        if value.is_present() {
            map.set_key(&name, &variables.expand(&as_text(&value, key)?, Env::None));
        }
    }
    Ok(map)
}

pub fn as_text(value: &JsValue, key: &'static str) -> Checked {
    if value.is_object() || !value.is_present() {
        Err(text!("\"{}\" has a value that is not text.", key))
    } else if value.includes(&"\u{FFFD}") {
        Err(text!(
            "\"{}\" has a character that was lost in reading. Save the file as UTF-8.",
            key
        ))
    } else if value.matches(r"^[A-Za-z]:[\x08-\x0D]") {
        // "C:\tools\node" is valid JSON, with a tab and a line break in it.
        Err(text!(
            "\"{}\" has a Windows path with single backslashes. Write each one twice.",
            key
        ))
    } else {
        Ok(text!("{}", value))
    }
}
