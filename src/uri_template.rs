//! URI templates: RFC 6570, level 4.

use crate::js::strings::{regexp, replace_all, search};
use crate::js::{self, JsValue, Json, Result};
use crate::{array, error, text};

/// A name, then the length of a prefix or the `*` that explodes.
const VARIABLE: &str = r"^((?:\w|%[\da-f]{2})(?:\.?(?:\w|%[\da-f]{2}))*)(?::([1-9]\d{0,3})|(\*))?$";

/// The error is why a part of the template cannot be expanded.
type Expanded<T = ()> = std::result::Result<T, &'static str>;

const MALFORMED: &str = "it is not valid RFC 6570";
const UNFIT: &str = "it cannot take that value. Give it well-formed text";

/// Fails with `usage` for a malformed template, or a variable that it cannot take.
pub fn expand(template: &JsValue, variables: &JsValue) -> Result {
    if !template.is_string() || !variables.is_record() {
        return Err(error!(
            Usage,
            "expandUriTemplate() takes a template string and an object of variables."
        ));
    }
    let uri = array![];
    for part in template
        .ask(
            "split",
            array![regexp(crate::js::untyped::literal(r"(\{[^{}]*\})"), "")],
        )
        .items()
    {
        if let Err(cause) = expand_part(&part, variables, &uri) {
            return Err(error!(
                Usage,
                "The URI template fails at \"{}\": {}.", part, cause
            ));
        }
    }
    Ok(join(&uri, ""))
}

fn expand_part(part: &JsValue, variables: &JsValue, uri: &JsValue) -> Expanded {
    if !part.matches("[{}]") {
        uri.push(&encode(part, true)?);
        return Ok(());
    }
    // What is not an expression gives no variables here, and an empty name is refused below.
    let expression = search(r"^\{([+#./;?&]?)([^]*)\}$", part);
    let symbol = expression.at(1);
    let operator = Operator {
        named: symbol.matches("[;?&]"),
        if_empty: if symbol.is(";") { "" } else { "=" },
        keeps_reserved: symbol.matches("[+#]"),
        pieces: array![],
    };
    for variable in expression.at(2).or(&"").ask("split", array![","]).items() {
        operator.add(&search(VARIABLE, &variable), variables)?;
    }
    if operator.pieces.count() > 0 {
        let separator = if symbol.matches("[./;&]") {
            &symbol
        } else {
            crate::js::untyped::literal(if operator.named { "&" } else { "," })
        };
        uri.push(&replace_all(&symbol, "+", ""));
        uri.push(&operator.pieces.ask("join", array![separator]));
    }
    Ok(())
}

/// A column of the table in the RFC's appendix A, and what its variables have given so far.
struct Operator {
    /// Values go with their names.
    named: bool,
    /// What follows the name of an empty value.
    if_empty: &'static str,
    keeps_reserved: bool,
    pieces: JsValue,
}

impl Operator {
    /// `variable` holds the groups of [`VARIABLE`].
    fn add(&self, variable: &JsValue, variables: &JsValue) -> Expanded {
        let (name, prefix, explode) = (variable.at(1), variable.at(2), variable.at(3).is_present());
        if !name.is_present() {
            return Err(MALFORMED);
        }
        let value = variables.get_key(&name);
        if !value.is_present() {
            return Ok(());
        }
        let members = array![];
        if let Some(text) = as_text(&value) {
            let start = regexp(&text!("^[^]{0,{}}", prefix.or(&"")), "u")
                .ask("exec", array![text])
                .at(0);
            members.push(&encode(&start, self.keeps_reserved)?);
        } else if prefix.is_present() || value.is_function() {
            return Err(UNFIT);
        } else {
            let is_record = value.is_record();
            for key in value.keys() {
                let member = value.get_key(&key);
                if !member.is_present() {
                    continue;
                }
                let member = encode(&as_text(&member).ok_or(UNFIT)?, self.keeps_reserved)?;
                let key = encode(&key, self.keeps_reserved)?;
                if explode {
                    self.push(
                        if is_record { &key } else { &name },
                        &member,
                        self.named || is_record,
                    );
                } else {
                    if is_record {
                        members.push(&key);
                    }
                    members.push(&member);
                }
            }
        }
        if members.count() > 0 {
            self.push(&name, &join(&members, ","), self.named);
        }
        Ok(())
    }

    fn push(&self, name: &JsValue, value: &JsValue, named: bool) {
        let sign = if value.is("") { self.if_empty } else { "=" };
        self.pieces.push(&if named {
            text!("{}{}{}", name, sign, value)
        } else {
            value.clone()
        });
    }
}

fn join(list: &JsValue, separator: &'static str) -> JsValue {
    list.ask("join", array![separator])
}

/// A string, a number or a boolean as text; also a `Date` or a `URL`, as JSON would have it.
fn as_text(value: &JsValue) -> Option<JsValue> {
    let value = value.ask("toJSON", array![]).or(value);
    (!value.is_object() && !value.is_function()).then(|| text!("{}", value))
}

fn encode(text: &JsValue, keep_reserved: bool) -> Expanded<JsValue> {
    // The two built-ins differ from the RFC in a few characters, which the replacements put right.
    let (encoder, wrong, correction) = if keep_reserved {
        ("encodeURI", r"%5[BD]|%25(?=[\da-fA-F]{2})", "unescape")
    } else {
        ("encodeURIComponent", "[!'()]", "escape")
    };
    let encoded = js::global(encoder).call(array![text]).map_err(|_| UNFIT)?;
    let encoded = encoded.ask(
        "replace",
        array![
            regexp(crate::js::untyped::literal(wrong), "g"),
            js::global(correction)
        ],
    );
    Ok(if keep_reserved {
        encoded
    } else {
        replace_all(&encoded, "*", "%2A")
    })
}
