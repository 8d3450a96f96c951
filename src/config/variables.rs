//! The placeholders of every app: `${NAME}`, `${NAME:-default}`, `${env:NAME}`, `${input:id}`, `$NAME`, `%NAME%`.

use crate::js::collections::only_if;
use crate::js::strings::Strings;
use crate::js::{JsValue, Json};
use crate::{array, object, text};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// `mcpServers`, which many apps share.
    Common,
    /// Only `${...}` is a placeholder.
    VsCode,
    /// The same, and a command line is taken as written.
    Codex,
}

/// Groups: the name in braces, its default, a bare name, and a whole value between percent signs.
const PLACEHOLDER: &str = r"\$\{([^$\}]{1,256}?)(?::-((?:\$\{[^$\}]*\}|\$(?!\{)|[^$\}])*))?\}|(?<!\$)\$([A-Za-z_]\w*)|^%([A-Z_][A-Z\d_]+)%$";

/// Fills in one entry's placeholders, and notes those that have no value.
pub struct Variables<'a> {
    supplied: &'a JsValue,
    pub dialect: Dialect,
    missing: JsValue,
}

/// What the entry's own `env` means for a placeholder in its arguments.
#[derive(Clone, Copy)]
pub enum Env<'a> {
    None,
    /// The process gets it, and may expand the placeholder itself.
    Inherited(&'a JsValue),
    /// The process is not started, so its expansion is done here.
    Applied(&'a JsValue),
}

impl<'a> Variables<'a> {
    pub fn new(supplied: &'a JsValue, dialect: Dialect) -> Self {
        Self {
            supplied,
            dialect,
            missing: object! {},
        }
    }

    pub fn missing(&self) -> JsValue {
        self.missing.key_list()
    }

    pub fn optional(&self, name: &JsValue) -> JsValue {
        let value = self.supplied.get_key(name);
        only_if(value.is_present(), text!("{}", value))
    }

    pub fn required(&self, name: &JsValue) -> JsValue {
        let value = self.optional(name);
        if !value.is_present() {
            self.missing.set_key(name, &JsValue::TRUE);
        }
        value.or(&"")
    }

    /// Values are inserted once: a `$` within one stays as it is.
    pub fn expand(&self, text: &JsValue, env: Env) -> JsValue {
        let pieces = array![];
        let mut end = 0.0;
        for found in text.capture_all(PLACEHOLDER) {
            let start = found.get("index").number().unwrap_or(0.0);
            let before = text.ask("slice", array![end, start]);
            end = start + found.at(0).length();
            pieces.push(&before);
            pieces.push(
                &self
                    .value_of(&found, &before, end == text.length(), env)
                    .or(&found.at(0)),
            );
        }
        pieces.push(&text.ask("slice", array![end]));
        pieces.joined("")
    }

    /// `undefined` leaves the text as written.
    fn value_of(&self, found: &JsValue, before: &JsValue, ends_text: bool, env: Env) -> JsValue {
        let (braced, default) = (found.at(1), found.at(2));
        let written = braced.clone().or(&found.at(3)).or(&found.at(4));
        let name = written.replaced("^(env|input|localEnv):", &"");
        let mut value = self
            .optional(&written)
            .or(&self.optional(&name))
            .or(&self.predefined(&name));
        match env {
            Env::Applied(env) => value = env.get_key(&written).or(&value),
            Env::Inherited(env) if !value.is_present() && env.get_key(&written).is_present() => {
                return value;
            }
            _ => {}
        }
        if !braced.is_present() {
            // A dollar sign is also at home in a password (`pa$sword`) and in a URL (`?$filter=`).
            let (capitals, glued) = (
                name.matches_strictly(r"^[A-Z][A-Z\d_]+$"),
                before.matches(r"[A-Za-z\d]$"),
            );
            let is_placeholder = match value.is_present() {
                true => capitals || !glued,
                false => capitals && !glued || ends_text && before.matches(r"^\w+ $"),
            };
            if self.dialect != Dialect::Common || !is_placeholder {
                return JsValue::UNDEFINED;
            }
        }
        if default.is_present() && value.length() == 0.0 {
            return if default.includes(&"${") {
                self.expand(&default, env)
            } else {
                default
            };
        }
        if value.is_present() {
            value
        } else {
            self.required(&name)
        }
    }

    fn predefined(&self, name: &JsValue) -> JsValue {
        if name.is("userHome") {
            self.supplied
                .get("HOME")
                .or(&self.supplied.get("USERPROFILE"))
        } else {
            only_if(name.is("/") || name.is("pathSeparator"), text!("/"))
        }
    }
}
