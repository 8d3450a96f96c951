//! A call's arguments, from how they were written to what the server is sent.

use super::json::{is_exact_number, may_be_rounded};
use super::schema::{
    JsonTypes, PathStep, has_parameters, is_parameter_refusing, original_keys, types_at,
};
use super::stop::StopReason;
use crate::error::Kind;
use crate::js::{Error, JsString, Payload, Result, error, matches, parse_exactly, text};
use std::cell::OnceCell;

const MAX_DEPTH: f64 = 256.0;
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

enum Author {
    App,
    Model,
    /// A model that wrote nothing, in a turn that may have been cut off just there.
    SilentModel,
}

pub struct Arguments {
    written: Payload,
    parsed: Result<Payload>,
    author: Author,
}

impl Arguments {
    /// They are sent as they are.
    pub fn from_app(written: Payload) -> Self {
        Self {
            parsed: parse(&written),
            written,
            author: Author::App,
        }
    }

    /// `written` is an object or JSON text, and `stop` is how the model's turn ended.
    pub fn from_model(written: Payload, stop: &StopReason) -> Self {
        let parsed = if stop.leaves_calls_whole() {
            parse(&written)
        } else {
            Err(error!(
                Validation,
                "The call was not run: the reply that held it was cut off ({}), so its arguments may be incomplete.",
                stop.name().map(str::to_owned)
            ))
        };
        let is_blank = written.is_string() && !matches(&written, r"\S");
        let author = if is_blank && *stop == StopReason::NotGiven {
            Author::SilentModel
        } else {
            Author::Model
        };
        Self {
            written,
            parsed,
            author,
        }
    }

    /// For a call that ends before they are validated: as parsed, or the text that could not be read.
    pub fn shown(&self) -> Payload {
        self.parsed.as_ref().unwrap_or(&self.written).clone()
    }

    /// Why no tool could be run with them, if that is so.
    pub fn flaw(&self) -> Option<Error> {
        self.parsed.as_ref().err().cloned()
    }

    /// As they were written, uncorrected.
    pub fn into_parsed(self) -> Result<Payload> {
        self.parsed
    }

    /// A copy to validate, approve and send. The error says why the call must not run.
    pub fn for_schema(&self, schema: &Payload) -> Result<Payload> {
        let parsed = self.parsed.clone()?;
        match self.author {
            Author::App => Ok(Payload::copy_of(&parsed)?),
            Author::SilentModel if has_parameters(schema) => Err(error!(
                Validation,
                "The call was not run: it may have been cut off before its arguments. To give none, write an empty object."
            )),
            Author::Model | Author::SilentModel => {
                let mut reading = ArgumentReading {
                    schema,
                    original_keys: OnceCell::new(),
                    path: Vec::new(),
                };
                reading.value(parsed)
            }
        }
    }
}

/// A copy as an object. Models write nothing at all for a tool that takes no arguments.
fn parse(written: &Payload) -> Result<Payload> {
    let parsed = match written.clone().text() {
        Some(text) if matches(&text, r"\S") => parse_exactly(&text),
        Some(_) => Ok(Payload::default()),
        None => Payload::copy_of(written),
    };
    let invalid = |thrown| {
        Error::from(thrown).or_wrap(Kind::Validation, "The arguments are not valid JSON: {}")
    };
    let parsed = parsed.map_err(invalid)?.or(Payload::object());
    if !parsed.is_record() {
        return Err(error!(Validation, "The arguments must be a JSON object."));
    }
    Payload::weigh(&parsed, MAX_DEPTH).map_err(|_| too_deep())?;
    Ok(parsed)
}

fn too_deep() -> Error {
    error!(
        Limit,
        "The arguments nest more than {} levels deep.", MAX_DEPTH
    )
}

/// Reads a model's arguments as they were meant, by the server's own schema.
struct ArgumentReading<'a> {
    schema: &'a Payload,
    original_keys: OnceCell<Payload>,
    /// Where the value that is being read lies.
    path: Vec<PathStep>,
}

impl ArgumentReading<'_> {
    fn value(&mut self, value: Payload) -> Result<Payload> {
        if value.is_string() {
            self.unquoted(&value)
                .map_or(Ok(value), |parsed| self.value(parsed))
        } else if value.is_array() {
            let items = Payload::array();
            for (index, item) in (0..).zip(value.items()) {
                items.push(&*self.member(PathStep::Index(index), item)?);
            }
            Ok(items)
        } else if value.is_record() {
            let fields = Payload::object();
            for written_key in value.keys() {
                let key = self.original_key(&written_key);
                let written = value.get_key(&written_key);
                if !self.is_left_out(&key, &written) {
                    fields.set_key(&key, &*self.member(PathStep::Key(key.clone()), written)?);
                }
            }
            Ok(fields)
        } else {
            self.check_digits(&value)?;
            Ok(value)
        }
    }

    fn member(&mut self, step: PathStep, value: Payload) -> Result<Payload> {
        if self.path.len() as f64 >= MAX_DEPTH {
            return Err(too_deep());
        }
        self.path.push(step);
        let read = self.value(value);
        self.path.pop();
        read
    }

    /// Many models fill each parameter that they do not need. A required one is then refused as missing.
    fn is_left_out(&mut self, key: &JsString, value: &Payload) -> bool {
        if !value.is_null() && !value.is("") {
            return false;
        }
        self.path.push(PathStep::Key(key.clone()));
        let is_filler = is_parameter_refusing(self.schema, &self.path, value);
        self.path.pop();
        is_filler
    }

    /// Some models write an array or a number as a string. It is parsed only where no string could be meant.
    fn unquoted(&self, value: &Payload) -> Option<Payload> {
        if !matches(
            value,
            r"^\s*([\[{]|(-?\d+(\.\d+)?(e[+-]?\d+)?|true|false|null)\s*$)",
        ) {
            return None;
        }
        let allowed = types_at(self.schema, &self.path);
        if allowed.overlaps(JsonTypes::STRING) {
            return None;
        }
        let parsed = parse_exactly(&value.clone().text()?).ok()?;
        allowed
            .overlaps(JsonTypes::of_value(&parsed))
            .then_some(parsed)
    }

    /// Where an SDK has parsed the arguments, a long integer has been rounded before the host sees it.
    fn check_digits(&self, value: &Payload) -> Result<()> {
        let is_large = value
            .number()
            .is_some_and(|number| number.abs() > MAX_SAFE_INTEGER);
        let is_measure = || {
            !may_be_rounded(value)
                && types_at(self.schema, &self.path).overlaps(JsonTypes::FRACTION)
        };
        if !is_large || is_exact_number(value) || is_measure() {
            return Ok(());
        }
        let pointer = self
            .path
            .iter()
            .fold(text!(""), |pointer, step| text!("{}/{}", pointer, step));
        Err(error!(
            Validation,
            "The call was not run: arguments{} is beyond 2^53, and may have lost digits. Write it as a string of digits.",
            pointer
        ))
    }

    /// Undoes the renaming of a key that the model's API would have refused.
    fn original_key(&self, written: &JsString) -> JsString {
        if !matches(written, r"_[\da-z]{6}$") {
            return written.clone();
        }
        let originals = self
            .original_keys
            .get_or_init(|| original_keys(self.schema));
        originals
            .get_key(written)
            .text()
            .unwrap_or_else(|| written.clone())
    }
}
