//! The four formats of elicitation forms. The expressions are ours, and take linear time.

use crate::js::strings::search;
use crate::js::{self, JsValue, Json};
use crate::text;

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Email,
    Uri,
    Date,
    DateTime,
}

impl Format {
    pub fn named(name: &JsValue) -> Option<Self> {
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
    pub fn accepts(self, text: &JsValue) -> bool {
        let expression = match self {
            Self::Email => EMAIL,
            Self::Uri => URI,
            Self::Date | Self::DateTime => DATE,
        };
        let groups = search(expression, text);
        groups.is_present()
            && match self {
                Self::Email | Self::Uri => groups.at(1).is_undefined() || is_ipv6(&groups.at(1)),
                _ => {
                    groups.at(4).is_present() == (self == Self::DateTime) && is_on_calendar(&groups)
                }
            }
    }
}

fn is_ipv6(address: &JsValue) -> bool {
    js::parse_url(&text!("http://[{}]", address), &JsValue::UNDEFINED).is_some()
}

fn is_on_calendar(groups: &JsValue) -> bool {
    let field = |index| groups.at(index).unchecked_into_f64() as i32;
    let (year, month) = (field(1), field(2));
    let days = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    let offset = (field(8) * 60 + field(9)) * if groups.at(7).is("-") { -1 } else { 1 };
    // A leap second ends a day in UTC.
    let ends_day = (field(4) * 60 + field(5) - offset + 1) % (24 * 60) == 0;
    (1..=days).contains(&field(3)) && (field(6) < 60 || ends_day)
}
