//! The four formats of elicitation forms. The expressions are ours, and take linear time.

use super::calendar::{day_exists, second_exists};
use crate::js::{self, Payload, Url, text};

/// RFC 5321's `Mailbox`. The group is an IPv6 address.
const EMAIL: &str = concat!(
    r##"^(?:[\w!#-'*+/=?^`{-~-]+(?:\.[\w!#-'*+/=?^`{-~-]+)*|"(?:[ !#-[\]-~]|\\[ -~])*")@"##,
    r"(?:[a-z\d]+(?:(?:\.|-+)[a-z\d]+)*|\[(?:(?:25[0-5]|(?:2[0-4]|[01]?\d)?\d)(?:\.(?=\d)|(?=\]))){4}\]",
    r"|\[IPv6:([\da-f:.]+)\])$"
);

/// RFC 3986's `URI`. The group is an IPv6 address.
const URI: &str = concat!(
    r"^(?!.*%(?![\da-f]{2}))[a-z][a-z\d+.-]*:(?://(?:[\w!$-.:;=~]*@)?",
    r"(?:\[(?:([\da-f:.]+)|v[\da-f]+\.[\w!$&-.:;=~]+)\]|[\w!$-.;=~]*)(?::\d*)?(?=[/?#]|$)|(?!//))",
    r"[\w!$-/:;=?@~]*(?:#[\w!$-/:;=?@~]*)?$"
);

/// RFC 3339's `full-date`, with or without the rest of a `date-time`.
const DATE: &str = concat!(
    r"^(\d{4})-(\d\d)-(\d\d)",
    r"(?:T([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.\d+)?(?:Z|([+-])([01]\d|2[0-3]):([0-5]\d)))?$"
);

/// What the `format` keyword does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Formats {
    /// Nothing, which is the default of both dialects.
    Annotate,
    /// `email`, `uri`, `date` and `date-time`, the formats of elicitation forms, are checked.
    Assert,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Email,
    Uri,
    Date,
    DateTime,
}

impl Format {
    pub fn named(name: &Payload) -> Option<Self> {
        let formats = [
            ("email", Self::Email),
            ("uri", Self::Uri),
            ("date", Self::Date),
            ("date-time", Self::DateTime),
        ];
        formats
            .iter()
            .find(|(known, _)| name.is(known))
            .map(|(_, format)| *format)
    }

    #[inline(never)]
    pub fn accepts(self, text: &Payload) -> bool {
        let expression = match self {
            Self::Email => EMAIL,
            Self::Uri => URI,
            Self::Date | Self::DateTime => DATE,
        };
        let Some(groups) = js::captures(text, expression) else {
            return false;
        };
        match self {
            Self::Email | Self::Uri => groups.at(1).present().is_none_or(|host| is_ipv6(&host)),
            _ => groups.at(4).is_present() == (self == Self::DateTime) && is_on_calendar(&groups),
        }
    }
}

fn is_ipv6(address: &Payload) -> bool {
    Url::parse(&text!("http://[{}]", address), None).is_some()
}

/// Takes the groups of [`DATE`]. Those that are absent count as 0.
fn is_on_calendar(groups: &Payload) -> bool {
    let field = |index| groups.at(index).unchecked_into_f64() as i32;
    let sign = if groups.at(7).is("-") { -1 } else { 1 };
    let minutes = field(4) * 60 + field(5);
    let offset_minutes = (field(8) * 60 + field(9)) * sign;
    day_exists(field(1), field(2), field(3)) && second_exists(minutes, field(6), offset_minutes)
}
