//! Web addresses, and how far inside a network each one is.

/// The parts of a URL, as the platform's parser normalises them.
#[derive(Clone, PartialEq)]
pub struct Address {
    pub origin: String,
    pub host: String,
    pub path: String,
    /// With its `?`, or empty.
    pub query: String,
}

/// Who can reach a host, from anyone to this machine alone.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Zone {
    Public,
    Private,
    Loopback,
    /// Link-local, where a cloud machine is handed its own keys; or IPv6 that may wrap an IPv4 address of any zone.
    Reserved,
}

/// Endings that no public name has: reserved ones, those that RFC 6762 lists as in private use, and Kubernetes's.
const PRIVATE_SUFFIXES: &str =
    ".local .internal .arpa .localdomain .intranet .private .corp .home .lan .svc";
/// What `/etc/hosts` usually calls this machine, besides `localhost`.
const LOOPBACK_ALIASES: [&str; 3] = ["localhost.localdomain", "ip6-localhost", "ip6-loopback"];

impl Address {
    pub fn href(&self) -> String {
        [&*self.origin, &self.path, &self.query].concat()
    }

    /// Without the query, which often holds a key, so that it is fit for a message.
    pub fn place(&self) -> String {
        [&*self.origin, &self.path].concat()
    }

    /// The path without a slash at its end: empty for a bare origin.
    pub fn folder(&self) -> &str {
        self.path.strip_suffix("/").unwrap_or(&self.path)
    }

    pub fn is_https(&self) -> bool {
        self.origin.starts_with("https:")
    }

    pub fn is_http(&self) -> bool {
        self.origin.starts_with("http:")
    }

    /// https, or http on loopback: the only addresses that are opened or sent a credential.
    pub fn is_secure(&self) -> bool {
        let is_plainly_loopback = self.host == "[::1]"
            || is_localhost(&self.host)
            || matches!(ipv4_octets(&self.host), Some([127, ..]));
        // A `blob:` URL has the origin of the one inside it, and no host.
        !self.host.is_empty() && (self.is_https() || self.is_http() && is_plainly_loopback)
    }

    /// Whether the two differ at most in a slash at the end of the path.
    pub fn is_same_endpoint(&self, other: &Self) -> bool {
        self.origin == other.origin && self.folder() == other.folder() && self.query == other.query
    }

    /// Judged by the host's spelling: `fetch` does not tell what a name resolves to.
    pub fn zone(&self) -> Zone {
        let mut host = &*self.host;
        while let Some(shorter) = host.strip_suffix(".") {
            host = shorter;
        }
        let is_one_label = host.bytes().all(|byte| byte != b'.');
        let mut private_suffixes = PRIVATE_SUFFIXES.split_ascii_whitespace();
        if let Some(ip) = host.strip_prefix("[") {
            ipv6_zone(ip.as_bytes())
        } else if let Some(octets) = ipv4_octets(host) {
            ipv4_zone(octets)
        } else if is_localhost(host) || LOOPBACK_ALIASES.contains(&host) {
            Zone::Loopback
        } else if is_one_label || private_suffixes.any(|end| host.ends_with(end)) {
            Zone::Private
        } else {
            Zone::Public
        }
    }
}

fn is_localhost(host: &str) -> bool {
    host == "localhost" || host.ends_with(".localhost")
}

/// The URL parser has turned every other spelling of an IPv4 address into four decimal numbers.
fn ipv4_octets(host: &str) -> Option<[u8; 4]> {
    let (mut octets, mut index) = ([0u8; 4], 0);
    for byte in host.bytes() {
        let octet = octets.get_mut(index)?;
        match byte {
            b'.' => index += 1,
            b'0'..=b'9' => *octet = octet.checked_mul(10)?.checked_add(byte - b'0')?,
            _ => return None,
        }
    }
    (index == 3).then_some(octets)
}

fn ipv4_zone(octets: [u8; 4]) -> Zone {
    match octets {
        [0 | 127, ..] => Zone::Loopback,
        [169, 254, ..] => Zone::Reserved,
        [10, ..] | [172, 16..=31, ..] | [192, 168, ..] | [100, 64..=127, ..] => Zone::Private,
        [198, 18..=19, ..] | [192, 0, 0, _] | [224..=255, ..] => Zone::Private,
        _ => Zone::Public,
    }
}

fn ipv6_zone(ip: &[u8]) -> Zone {
    match ip {
        // 6to4 and Teredo.
        _ if ip.starts_with(b"2002:")
            || ip.starts_with(b"2001:0:")
            || ip.starts_with(b"2001::") =>
        {
            Zone::Reserved
        }
        [b'2' | b'3', a, b, c, b':', ..] if ![a, b, c].contains(&&b':') => Zone::Public,
        [b'f', b'c' | b'd', _, _, b':', ..] => Zone::Private,
        b"::1]" => Zone::Loopback,
        _ => Zone::Reserved,
    }
}

#[cfg(test)]
impl Address {
    /// Splits a URL that is already normalised.
    pub fn of(href: &str) -> Self {
        let (place, query) = href.split_at(href.find('?').unwrap_or(href.len()));
        let host_start = place.find("//").unwrap() + 2;
        let path_start = place[host_start..]
            .find('/')
            .map_or(place.len(), |at| host_start + at);
        let authority = &place[host_start..path_start];
        let port = authority.rfind(':').filter(|_| !authority.ends_with(']'));
        let path = &place[path_start..];
        Self {
            origin: place[..path_start].into(),
            host: authority[..port.unwrap_or(authority.len())].into(),
            path: if path.is_empty() { "/" } else { path }.into(),
            query: query.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_zone(zone: Zone, hosts: &str) {
        for host in hosts.split(' ') {
            let address = Address::of(&format!("https://{host}:8443/a"));
            assert_eq!(address.zone(), zone, "{host}");
        }
    }

    #[test]
    fn public_hosts_may_look_like_inner_ones() {
        assert_zone(
            Zone::Public,
            "example.com 172.32.0.1 100.128.0.1 [2001:db8::1]",
        );
        assert_zone(
            Zone::Public,
            "10.example.com localhost.example.com lan.example.com example.homes",
        );
    }

    #[test]
    fn private_hosts() {
        assert_zone(
            Zone::Private,
            "10.0.0.1 172.16.0.1 172.31.9.9 192.168.1.1 100.64.0.1",
        );
        assert_zone(
            Zone::Private,
            "[fd00::1] sso.corp nas.lan.. home.arpa id.default.svc",
        );
        assert_zone(
            Zone::Private,
            "intranet intranet. nas.local sso.corp.internal.",
        );
    }

    #[test]
    fn this_machine_in_every_spelling() {
        assert_zone(
            Zone::Loopback,
            "localhost localhost. app.localhost 127.9.9.9 0.0.0.0",
        );
        assert_zone(
            Zone::Loopback,
            "[::1] localhost.. 127.0.0.1.. localhost.localdomain ip6-localhost",
        );
    }

    #[test]
    fn link_local_and_disguised_hosts() {
        assert_zone(
            Zone::Reserved,
            "169.254.1.1 [fe80::1] [::ffff:7f00:1] [64:ff9b::a00:1] [2::1:1] [::]",
        );
        assert_zone(
            Zone::Reserved,
            "[2002:a00:1::1] [2001:0:a00:1::1] [2001::1] [fec0::1]",
        );
    }

    #[test]
    fn plain_http_is_secure_only_on_loopback() {
        for (href, secure) in [
            ("https://example.com", true),
            ("http://localhost:3000", true),
            ("http://127.0.0.2", true),
            ("http://[::1]:80", true),
            ("http://example.com", false),
            ("http://127.example.com", false),
            ("http://0.0.0.0", false),
            ("http://[::ffff:7f00:1]", false),
            ("ws://localhost", false),
        ] {
            assert_eq!(Address::of(href).is_secure(), secure, "{href}");
        }
    }
}
