//! URI templates: RFC 6570, level 4.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// For the template, for a value and for the result.
pub const MAX_BYTES: usize = 4 * 1024 * 1024;

const ALL_BUT_UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');
const RESERVED: &str = ":/?#[]@!$&'()*+,;=";

#[derive(Clone, Debug)]
pub enum VariableValue {
    Text(String),
    List(Vec<String>),
    Pairs(Vec<(String, String)>),
}

#[derive(Debug, PartialEq)]
pub enum Fault {
    Malformed,
    /// The variable has a value that the expression cannot take.
    UnfitValue,
    TooLong,
}

#[derive(Debug, PartialEq)]
pub struct TemplateFailure<'a> {
    pub fault: Fault,
    /// The expression, or the text between two of them.
    pub part: &'a str,
}

/// Gives a variable's value, or `None` if it has none.
pub type FindVariable<'a> = &'a mut dyn FnMut(&str) -> Result<Option<VariableValue>, Fault>;

pub fn expand<'a>(template: &'a str, lookup: FindVariable) -> Result<String, TemplateFailure<'a>> {
    let mut uri = String::new();
    let mut rest = template;
    while !rest.is_empty() {
        let length = match rest.starts_with('{') {
            true => rest.find('}').map(|end| end + 1),
            false => rest.find('{'),
        };
        let part;
        (part, rest) = rest.split_at(length.unwrap_or(rest.len()));
        expand_part(part, lookup, &mut uri).map_err(|fault| TemplateFailure { fault, part })?;
    }
    Ok(uri)
}

fn expand_part(part: &str, lookup: FindVariable, uri: &mut String) -> Result<(), Fault> {
    let Some(expression) = part
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'))
    else {
        return match part.contains(['{', '}']) {
            true => Err(Fault::Malformed),
            false => encode(part, true, uri),
        };
    };
    let (mut writer, variables) = Writer::for_expression(expression, uri);
    for written in variables.split(',') {
        let variable = Variable::parse(written).ok_or(Fault::Malformed)?;
        if let Some(value) = lookup(variable.name)? {
            writer.write(&variable, value)?;
        }
    }
    Ok(())
}

struct Variable<'a> {
    name: &'a str,
    /// How many characters of the value to take.
    prefix: Option<usize>,
    explodes: bool,
}

impl<'a> Variable<'a> {
    fn parse(written: &'a str) -> Option<Self> {
        let (name, prefix, explodes) = match (written.split_once(':'), written.strip_suffix('*')) {
            (Some((name, length)), _) => (name, Some(prefix_length(length)?), false),
            (None, Some(name)) => (name, None, true),
            (None, None) => (written, None, false),
        };
        name.split('.').all(is_word).then_some(Self {
            name,
            prefix,
            explodes,
        })
    }
}

fn prefix_length(digits: &str) -> Option<usize> {
    let is_length = digits.len() <= 4 && digits.starts_with(|first| matches!(first, '1'..='9'));
    digits.parse().ok().filter(|_| is_length)
}

fn is_word(word: &str) -> bool {
    let is_allowed = |(at, byte): (usize, u8)| {
        byte.is_ascii_alphanumeric() || byte == b'_' || is_escape_at(word, at)
    };
    !word.is_empty() && word.bytes().enumerate().all(is_allowed)
}

fn is_escape_at(text: &str, at: usize) -> bool {
    matches!(text.as_bytes().get(at..at + 3), Some([b'%', high, low]) if high.is_ascii_hexdigit() && low.is_ascii_hexdigit())
}

/// Writes the variables of one expression, by its operator's column of the table in the RFC's appendix A.
struct Writer<'a> {
    uri: &'a mut String,
    /// What goes before the next item. After the first, that is the separator.
    lead: &'static str,
    separator: &'static str,
    /// What follows the name of an empty value, if values go with their names.
    named: Option<&'static str>,
    keeps_reserved: bool,
}

impl<'a> Writer<'a> {
    /// Also gives the expression without its operator.
    fn for_expression<'e>(expression: &'e str, uri: &'a mut String) -> (Self, &'e str) {
        let (operator, rest) = expression.split_at_checked(1).unwrap_or_default();
        let (lead, separator, named, rest) = match operator {
            "+" => ("", ",", None, rest),
            "#" => ("#", ",", None, rest),
            "." => (".", ".", None, rest),
            "/" => ("/", "/", None, rest),
            ";" => (";", ";", Some(""), rest),
            "?" => ("?", "&", Some("="), rest),
            "&" => ("&", "&", Some("="), rest),
            _ => ("", ",", None, expression),
        };
        let writer = Self {
            uri,
            lead,
            separator,
            named,
            keeps_reserved: matches!(operator, "+" | "#"),
        };
        (writer, rest)
    }

    fn write(&mut self, variable: &Variable, value: VariableValue) -> Result<(), Fault> {
        let name = self.named.map(|_| variable.name);
        match value {
            VariableValue::Text(text) => {
                let end = variable
                    .prefix
                    .and_then(|length| text.char_indices().nth(length));
                let text = end.map_or(text.as_str(), |(end, _)| text.split_at(end).0);
                self.write_item(name, &[text])
            }
            _ if variable.prefix.is_some() => Err(Fault::UnfitValue),
            VariableValue::List(items) if variable.explodes => items
                .iter()
                .try_for_each(|item| self.write_item(name, &[item])),
            VariableValue::List(items) => {
                self.write_item(name, &items.iter().map(String::as_str).collect::<Vec<_>>())
            }
            VariableValue::Pairs(pairs) if variable.explodes => {
                pairs.iter().try_for_each(|(key, value)| {
                    let mut name = String::new();
                    encode(key, self.keeps_reserved, &mut name)?;
                    self.write_item(Some(&name), &[value])
                })
            }
            VariableValue::Pairs(pairs) => {
                let members = pairs.iter().flat_map(|(key, value)| [key.as_str(), value]);
                self.write_item(name, &members.collect::<Vec<_>>())
            }
        }
    }

    /// `members` are joined with commas. With none, nothing is written.
    fn write_item(&mut self, name: Option<&str>, members: &[&str]) -> Result<(), Fault> {
        if members.is_empty() {
            return Ok(());
        }
        self.uri.push_str(self.lead);
        self.lead = self.separator;
        if let Some(name) = name {
            let sign = self.named.filter(|_| members == [""]).unwrap_or("=");
            self.uri.extend([name, sign]);
        }
        for (position, member) in members.iter().enumerate() {
            if position > 0 {
                self.uri.push(',');
            }
            encode(member, self.keeps_reserved, self.uri)?;
        }
        Ok(())
    }
}

fn encode(text: &str, keeps_reserved: bool, uri: &mut String) -> Result<(), Fault> {
    for (at, character) in text.char_indices() {
        if keeps_reserved && (RESERVED.contains(character) || is_escape_at(text, at)) {
            uri.push(character);
        } else {
            uri.extend(utf8_percent_encode(
                character.encode_utf8(&mut [0; 4]),
                ALL_BUT_UNRESERVED,
            ));
        }
        if uri.len() > MAX_BYTES {
            break;
        }
    }
    if uri.len() > MAX_BYTES {
        Err(Fault::TooLong)
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand_with<'a>(template: &'a str, text: &str) -> Result<String, TemplateFailure<'a>> {
        expand(template, &mut |name| {
            Ok(match name {
                "text" => Some(VariableValue::Text(text.into())),
                "list" => Some(VariableValue::List(vec!["x".into(), "y z".into()])),
                "none" => Some(VariableValue::List(Vec::new())),
                "map" => Some(VariableValue::Pairs(vec![
                    ("k".into(), String::new()),
                    ("l/".into(), "1".into()),
                ])),
                _ => None,
            })
        })
    }

    #[test]
    fn each_operator_has_its_own_signs() {
        for (template, uri) in [
            ("{text,list}", "a%2F%C3%A9%2541,x,y%20z"),
            ("{+text}", "a/%C3%A9%41"),
            ("{#text:3}", "#a/%C3%A9"),
            ("{.list*}{/list*}", ".x.y%20z/x/y%20z"),
            ("{;map*}{?map*}", ";k;l%2F=1?k=&l%2F=1"),
            ("{?missing,none,list}{&map}", "?list=x,y%20z&map=k,,l%2F,1"),
            ("a b{?none}", "a%20b"),
        ] {
            assert_eq!(expand_with(template, "a/é%41").unwrap(), uri);
        }
    }

    #[test]
    fn a_failure_names_its_part() {
        for part in [
            "{",
            "}",
            "{}",
            "{a b}",
            "{a..b}",
            "{text:0}",
            "{text:+1}",
            "{text:10000}",
            "{text:1*}",
            "{=a}",
            "{%4}",
        ] {
            let template = ["{text}", part].concat();
            assert_eq!(
                expand_with(&template, ""),
                Err(TemplateFailure {
                    fault: Fault::Malformed,
                    part
                })
            );
        }
        assert_eq!(
            expand_with("{list:1}", "").unwrap_err().fault,
            Fault::UnfitValue
        );
    }

    #[test]
    fn a_template_cannot_repeat_a_value_without_end() {
        let template = "{text}".repeat(100_000);
        assert_eq!(
            expand_with(&template, &"a".repeat(100_000))
                .unwrap_err()
                .fault,
            Fault::TooLong
        );
    }

    #[test]
    fn any_text_stays_inside_its_variable() {
        let mut random = fastrand::Rng::with_seed(3);
        let characters: Vec<char> = "a/?#&=%20{}$'!*()+ \né😀".chars().collect();
        for _ in 0..2000 {
            let text: String = (0..12)
                .map(|_| characters[random.usize(..characters.len())])
                .collect();
            let uri = expand_with("{text}", &text).unwrap();
            assert!(!uri.contains(|character| RESERVED.contains(character)));
            let decoded: Vec<u8> = percent_encoding::percent_decode_str(&uri).collect();
            assert_eq!(decoded, text.as_bytes());
        }
    }
}
