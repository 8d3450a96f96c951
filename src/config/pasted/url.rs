//! A URL, as it comes from an address bar, a chat or a terminal.

use std::net::Ipv4Addr;

/// With the invisible characters that come along from a web page.
const WRAPPING: &str = "\"'`<>“”‘’,;\u{200B}\u{200E}\u{2060}\u{FEFF}";
const FILE_ENDINGS: [&str; 17] = [
    "json", "jsonc", "toml", "yaml", "yml", "js", "py", "exe", "txt", "md", "ts", "mjs", "cmd",
    "bat", "jar", "mcpb", "dxt",
];

/// The whole URL that `word` stands for, of any scheme.
pub fn from_word(word: &str) -> Option<String> {
    let linked = word
        .split_once("](")
        .and_then(|(_, target)| target.strip_suffix(')'));
    let word = linked
        .unwrap_or(word)
        .trim_matches(|character| WRAPPING.contains(character));
    if let Some((scheme, _)) = word.split_once("://") {
        return scheme
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic())
            .then(|| word.into());
    }
    let (address, _) = word.split_once(['/', '?']).unwrap_or((word, ""));
    let with_port = address
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok());
    let host = with_port.map_or(address, |(host, _)| host);
    // A phone begins with a capital. Without a path, that is more likely a token than a host.
    let has_path = word.contains('/');
    let host = &match has_path || host.eq_ignore_ascii_case("localhost") {
        true => host.to_ascii_lowercase(),
        false => host.into(),
    };
    let is_host_with_port =
        with_port.is_some() && (is_ip_address(host) || has_path && is_label(host));
    // Anything else gets https, so that no key is sent in the clear on a guess.
    if is_this_machine(host) {
        Some(format!("http://{word}"))
    } else if is_domain(host) || is_host_with_port {
        Some(format!("https://{word}"))
    } else {
        None
    }
}

fn is_ip_address(host: &str) -> bool {
    host.parse::<Ipv4Addr>().is_ok()
}

/// Wider than `Url::is_loopback`, which says where a credential may go: a server prints `0.0.0.0` as its address.
fn is_this_machine(host: &str) -> bool {
    let is_loopback = host.parse().is_ok_and(|ip: Ipv4Addr| ip.is_loopback());
    is_loopback || ["localhost", "[::1]", "0.0.0.0"].contains(&host) || host.ends_with(".localhost")
}

/// Strict, since a pasted token has dots too, and must not be looked up as a host.
fn is_domain(host: &str) -> bool {
    let (_, ending) = host.rsplit_once('.').unwrap_or_default();
    let has_ending =
        (2..=12).contains(&ending.len()) && ending.bytes().all(|byte| byte.is_ascii_lowercase());
    has_ending && !FILE_ENDINGS.contains(&ending) && host.split('.').all(is_label)
}

fn is_label(label: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    !label.is_empty() && label.bytes().all(is_allowed)
}
