//! URI templates: RFC 6570, level 4.

use crate::js::{self, JsValue, Json, Result};
use crate::schema::{regexp, search};
use crate::{array, error, text};

/// A name, then the length of a prefix or the `*` that explodes.
const VARIABLE: &str = r"^((?:\w|%[\da-f]{2})(?:\.?(?:\w|%[\da-f]{2}))*)(?::([1-9]\d{0,3})|(\*))?$";

/// A column of the table in the RFC's appendix A.
struct Operator {
    symbol: &'static str,
    first: &'static str,
    separator: &'static str,
    /// Values go with their names, and this follows the name of an empty one.
    named: Option<&'static str>,
    keeps_reserved: bool,
}

const OPERATORS: [Operator; 8] = [
    Operator { symbol: "", first: "", separator: ",", named: None, keeps_reserved: false },
    Operator { symbol: "+", first: "", separator: ",", named: None, keeps_reserved: true },
    Operator { symbol: "#", first: "#", separator: ",", named: None, keeps_reserved: true },
    Operator { symbol: ".", first: ".", separator: ".", named: None, keeps_reserved: false },
    Operator { symbol: "/", first: "/", separator: "/", named: None, keeps_reserved: false },
    Operator { symbol: ";", first: ";", separator: ";", named: Some(""), keeps_reserved: false },
    Operator { symbol: "?", first: "?", separator: "&", named: Some("="), keeps_reserved: false },
    Operator { symbol: "&", first: "&", separator: "&", named: Some("="), keeps_reserved: false },
];

/// Fails with `usage` for a malformed template, or a variable that it cannot take.
pub fn expand(template: &JsValue, variables: &JsValue) -> Result {
    if !template.is_string() || !variables.is_record() {
        return Err(error!(Usage, "expandUriTemplate() takes a template string and an object of variables."));
    }
    let uri = array![];
    // Splitting on a group gives literals and expressions in turn.
    for (index, part) in template.ask("split", array![regexp(&r"\{([^{}]*)\}", "")]).items().enumerate() {
        if index % 2 == 1 {
            expand_expression(&part, variables, &uri)?;
        } else if part.matches("[{}]") {
            return Err(error!(Usage, "The URI template has an unmatched brace in \"{}\".", part));
        } else {
            uri.push(&encode(&part, true)?);
        }
    }
    Ok(uri.ask("join", array![""]))
}

fn expand_expression(expression: &JsValue, variables: &JsValue, uri: &JsValue) -> Result<()> {
    let parts = search("^([+#./;?&]?)([^]*)", expression);
    let operator = OPERATORS.iter().find(|operator| parts.at(1).is(operator.symbol)).unwrap_or(&OPERATORS[0]);
    let pieces = array![];
    for variable in parts.at(2).ask("split", array![","]).items() {
        let variable = search(VARIABLE, &variable);
        if !variable.is_present() {
            return Err(error!(
                Usage,
                "The URI template's expression {{}} is not valid RFC 6570.", expression
            ));
        }
        let name = variable.at(1);
        operator.expand(
            &name,
            &variables.get_key(&name),
            &variable.at(2),
            variable.at(3).is_present(),
            &pieces,
        )?;
    }
    if pieces.count() > 0 {
        uri.push(&text!("{}{}", operator.first, pieces.ask("join", array![operator.separator])));
    }
    Ok(())
}

impl Operator {
    /// Adds the pieces that one variable gives.
    fn expand(
        &self,
        name: &JsValue,
        value: &JsValue,
        prefix: &JsValue,
        explode: bool,
        pieces: &JsValue,
    ) -> Result<()> {
        if !value.is_present() {
            return Ok(());
        }
        if let Some(mut text) = as_text(value) {
            if prefix.is_present() {
                text = regexp(&text!("^[^]{0,{}}", prefix), "u").ask("exec", array![text]).at(0);
            }
            pieces.push(&self.piece(name, &encode(&text, self.keeps_reserved)?));
            return Ok(());
        }
        let unfit =
            || error!(Usage, "The URI template cannot take this value for \"{}\". Give it a string.", name);
        if prefix.is_present() || !value.is_object() {
            return Err(unfit());
        }
        let joined = array![];
        for key in value.keys() {
            let member = value.get_key(&key);
            if !member.is_present() {
                continue;
            }
            let member = encode(&as_text(&member).ok_or_else(unfit)?, self.keeps_reserved)?;
            let key = encode(&key, self.keeps_reserved)?;
            match (explode, value.is_record()) {
                (true, true) => pieces.push(&pair(&key, &member, self.named.unwrap_or("="))),
                (true, false) => pieces.push(&self.piece(name, &member)),
                (false, true) => joined.push(&text!("{},{}", key, member)),
                (false, false) => joined.push(&member),
            }
        }
        if joined.count() > 0 {
            pieces.push(&self.piece(name, &joined.ask("join", array![])));
        }
        Ok(())
    }

    fn piece(&self, name: &JsValue, value: &JsValue) -> JsValue {
        self.named.map_or_else(|| value.clone(), |if_empty| pair(name, value, if_empty))
    }
}

fn pair(name: &JsValue, value: &JsValue, if_empty: &'static str) -> JsValue {
    text!("{}{}{}", name, if value.is("") { if_empty } else { "=" }, value)
}

/// A string, a number or a boolean as text; also a `Date` or a `URL`, as JSON would have it.
fn as_text(value: &JsValue) -> Option<JsValue> {
    let value = value.ask("toJSON", array![]).or(value);
    (!value.is_object() && !value.is_function()).then(|| text!("{}", value))
}

fn encode(text: &JsValue, keep_reserved: bool) -> Result {
    // The two built-ins differ from the RFC in a few characters, which the replacement puts right.
    let (encoder, wrong, correction) = if keep_reserved {
        ("encodeURI", r"%5[BD]|%25(?=[\da-fA-F]{2})", js::global("unescape"))
    } else {
        ("encodeURIComponent", "[!'()]", js::global("escape"))
    };
    let encoded = js::global(encoder).call(array![text]);
    let encoded = encoded.map_err(|_| error!(Usage, "A URI cannot hold half of a surrogate pair."))?;
    let encoded = encoded.ask("replace", array![regexp(&wrong, "g"), correction]);
    Ok(if keep_reserved { encoded } else { encoded.ask("replaceAll", array!["*", "%2A"]) })
}
