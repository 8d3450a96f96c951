//! Web addresses, and how far inside a network each one is.

use std::net::IpAddr;

/// The parts of a URL, as the platform's parser normalises them.
#[derive(Clone, PartialEq)]
pub struct Address {
    pub origin: String,
    pub host: String,
    pub path: String,
    /// With its `?`, or empty.
    pub query: String,
    /// As `Url::is_secure` has it: only such an address is opened or sent a credential.
    pub is_secure: bool,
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
/// What `/etc/hosts` usually calls this machine.
const LOOPBACK_NAMES: [&str; 4] = [
    "localhost",
    "localhost.localdomain",
    "ip6-localhost",
    "ip6-loopback",
];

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

    /// Whether the two differ at most in a slash at the end of the path.
    pub fn is_same_endpoint(&self, other: &Self) -> bool {
        self.origin == other.origin && self.folder() == other.folder() && self.query == other.query
    }

    /// Judged by the host's spelling: `fetch` does not tell what a name resolves to.
    pub fn zone(&self) -> Zone {
        let host = self.host.trim_end_matches('.');
        let is_one_label = !host.contains('.');
        let mut private_suffixes = PRIVATE_SUFFIXES.split_ascii_whitespace();
        if let Ok(ip) = host.trim_matches(['[', ']']).parse() {
            ip_zone(ip)
        } else if LOOPBACK_NAMES.contains(&host) || host.ends_with(".localhost") {
            Zone::Loopback
        } else if is_one_label || private_suffixes.any(|end| host.ends_with(end)) {
            Zone::Private
        } else {
            Zone::Public
        }
    }
}

fn ip_zone(ip: IpAddr) -> Zone {
    match ip {
        _ if ip.is_loopback() => Zone::Loopback,
        IpAddr::V4(ip) => match ip.octets() {
            [0, ..] => Zone::Loopback,
            _ if ip.is_link_local() => Zone::Reserved,
            _ if ip.is_private() => Zone::Private,
            [100, 64..=127, ..] | [198, 18..=19, ..] | [192, 0, 0, _] | [224..=255, ..] => {
                Zone::Private
            }
            _ => Zone::Public,
        },
        IpAddr::V6(ip) => match ip.segments() {
            // 6to4 and Teredo.
            [0x2002, ..] | [0x2001, 0, ..] => Zone::Reserved,
            [0x2000..=0x3fff, ..] => Zone::Public,
            _ if ip.is_unique_local() => Zone::Private,
            _ => Zone::Reserved,
        },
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
            is_secure: href.starts_with("https:") || authority == "localhost",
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
}
