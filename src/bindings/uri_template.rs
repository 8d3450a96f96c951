//! The export of the URI template module, and the reading of the app's variables.

use crate::js::{Error, Fields, JsString, Payload, Result, array, error, excerpt, regexp, text};
use crate::uri_template::{self, Fault, MAX_BYTES, TemplateFailure, VariableValue};
use js_sys::Reflect;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = expandUriTemplate)]
pub fn expand_uri_template(template: &JsValue, variables: &JsValue) -> Result<JsString> {
    if !template.is_string() || !Payload::of(variables).is_record() {
        return Err(error!(
            Usage,
            "expandUriTemplate() takes a template string and an object of variables."
        ));
    }
    let mut reader = VariableReader {
        variables: Fields::of(variables, "variables")?,
        room: MAX_BYTES,
        thrown: None,
    };
    let written = reader
        .text(template)
        .map_err(|fault| explain(&fault, template))?;
    let expanded = uri_template::expand(&written, &mut |name| reader.variable(name));
    let failed = |TemplateFailure { fault, part }| {
        reader
            .thrown
            .unwrap_or_else(|| explain(&fault, &JsValue::from_str(part)))
    };
    expanded.map(JsString::from).map_err(failed)
}

fn explain(fault: &Fault, part: &JsValue) -> Error {
    let cause = match fault {
        Fault::Malformed => "it is not valid RFC 6570",
        Fault::UnfitValue => "it cannot take that value. Give it well-formed text",
        Fault::TooLong => {
            return error!(Limit, "The URI template, a value or the URI is over 4 MB.");
        }
    };
    error!(
        Usage,
        "The URI template fails at \"{}\": {}.",
        excerpt(part),
        cause
    )
}

type Read<T> = std::result::Result<T, Fault>;

struct VariableReader {
    variables: Fields,
    /// How much more of the current value may be copied into wasm.
    room: usize,
    /// What a getter or a `toJSON` of the app's threw.
    thrown: Option<Error>,
}

impl VariableReader {
    fn variable(&mut self, name: &str) -> Read<Option<VariableValue>> {
        self.room = MAX_BYTES;
        let value = self.variables.own_value(&name.into(), "variables");
        let Some(value) = self.caught(value.and_then(as_json))? else {
            return Ok(None);
        };
        if !value.is_object() {
            return Ok(Some(VariableValue::Text(self.text(&value)?)));
        }
        let mut pairs = Vec::new();
        for key in value.keys() {
            let member = Reflect::get(&value, &key).map(Some).map_err(Error::from);
            if let Some(member) = self.caught(member.and_then(as_json))? {
                pairs.push((self.text(&key)?, self.text(&member)?));
            }
        }
        Ok(Some(match value.is_array() {
            true => VariableValue::List(pairs.into_iter().map(|(_, item)| item).collect()),
            false => VariableValue::Pairs(pairs),
        }))
    }

    fn text(&mut self, value: &JsValue) -> Read<String> {
        if value.is_object() || value.is_function() {
            return Err(Fault::UnfitValue);
        }
        let text = text!("{}", value);
        let size = text.length() as usize + size_of::<String>();
        self.room = self.room.checked_sub(size).ok_or(Fault::TooLong)?;
        // Half of a surrogate pair has no UTF-8.
        match text.search(&regexp(r"\p{Cs}", "u")) >= 0 {
            true => Err(Fault::UnfitValue),
            false => Ok(text.into()),
        }
    }

    fn caught<T>(&mut self, outcome: Result<T>) -> Read<T> {
        outcome.map_err(|error| {
            self.thrown = Some(error);
            Fault::UnfitValue
        })
    }
}

/// A `Date` or a `URL` counts as the text that JSON would have for it.
fn as_json(value: Option<JsValue>) -> Result<Option<Payload>> {
    let Some(value) = Payload::of(&value).present() else {
        return Ok(None);
    };
    if value.is_record()
        && let Some(to_json) = Fields::of(&value, "variables")?.callback("toJSON")?
    {
        let json = to_json
            .call(array![])
            .map_err(|error| error.blaming("toJSON"))?;
        return Ok(Payload::of(&json).present());
    }
    Ok(Some(value))
}
