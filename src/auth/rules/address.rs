//! Web addresses, and how far inside a network each one is.

use std::net::{Ipv4Addr, Ipv6Addr};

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
    /// Where a cloud machine is handed its own keys.
    LinkLocal,
}

const PRIVATE_SUFFIXES: [&str; 4] = [".local", ".internal", ".home.arpa", ".localdomain"];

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
            || self.host.parse().is_ok_and(|ip: Ipv4Addr| ip.is_loopback());
        self.is_https() || self.is_http() && is_plainly_loopback
    }

    /// Judged by the host's spelling: `fetch` does not tell what a name resolves to.
    pub fn zone(&self) -> Zone {
        let host = self.host.strip_suffix(".").unwrap_or(&self.host);
        if let Some(ip) = host
            .strip_prefix("[")
            .and_then(|rest| rest.strip_suffix("]"))
        {
            return ip.parse().map_or(Zone::LinkLocal, ipv6_zone);
        }
        if let Ok(ip) = host.parse() {
            return ipv4_zone(ip);
        }
        let is_one_label = host.bytes().all(|byte| byte != b'.');
        if is_localhost(host) {
            Zone::Loopback
        } else if is_one_label || PRIVATE_SUFFIXES.iter().any(|end| host.ends_with(end)) {
            Zone::Private
        } else {
            Zone::Public
        }
    }
}

fn is_localhost(host: &str) -> bool {
    host == "localhost" || host.ends_with(".localhost")
}

fn ipv4_zone(ip: Ipv4Addr) -> Zone {
    match ip.octets() {
        [0 | 127, ..] => Zone::Loopback,
        [169, 254, ..] => Zone::LinkLocal,
        [100, 64..=127, ..] | [198, 18..=19, ..] | [192, 0, 0, _] | [224..=255, ..] => {
            Zone::Private
        }
        _ if ip.is_private() => Zone::Private,
        _ => Zone::Public,
    }
}

fn ipv6_zone(ip: Ipv6Addr) -> Zone {
    let [.., a, b, c, d] = ip.octets();
    match ip.segments() {
        // An IPv4 address in disguise: compatible, mapped or translated. `::1` reads as 0.0.0.1.
        [0, 0, 0, 0, 0, 0 | 0xffff, ..] | [0x64, 0xff9b, ..] => {
            ipv4_zone(Ipv4Addr::new(a, b, c, d))
        }
        [0xfe80..=0xfebf, ..] => Zone::LinkLocal,
        [0xfc00..=0xffff, ..] => Zone::Private,
        _ => Zone::Public,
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
            "10.example.com localhost.example.com [::ffff:808:808]",
        );
    }

    #[test]
    fn private_hosts() {
        assert_zone(
            Zone::Private,
            "10.0.0.1 172.16.0.1 172.31.9.9 192.168.1.1 100.64.0.1",
        );
        assert_zone(Zone::Private, "[fd00::1] [::ffff:a00:1] [64:ff9b::a00:1]");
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
        assert_zone(Zone::Loopback, "[::1] [::] [::ffff:7f00:1]");
    }

    #[test]
    fn link_local_hosts() {
        assert_zone(Zone::LinkLocal, "169.254.1.1 [fe80::1] [::ffff:a9fe:101]");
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
