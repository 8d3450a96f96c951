//! Patterns for URLs. Each part is matched by itself, so that a `*` in the host cannot reach into the path.

use crate::glob;

/// A part that is not written is empty.
pub struct UrlParts {
    scheme: String,
    pub host: String,
    port: String,
    path: String,
}

impl UrlParts {
    pub fn of(url: &str) -> Self {
        let (scheme, rest) = url.split_once("://").unwrap_or(("", url));
        let (authority, path) =
            rest.split_at(rest.find(['/', '\\', '?', '#']).unwrap_or(rest.len()));
        let address = authority.rsplit('@').next().unwrap_or(authority);
        let with_port = address
            .rsplit_once(':')
            .filter(|(_, port)| !port.ends_with(']'));
        let (host, port) = with_port.unwrap_or((address, ""));
        let host = host.trim_end_matches('.').to_ascii_lowercase();
        Self {
            scheme: scheme.to_ascii_lowercase(),
            host,
            port: port.into(),
            path: path.into(),
        }
    }

    pub fn agrees_on_scheme_and_port(&self, url: &UrlParts) -> bool {
        let usual_port = if url.scheme.ends_with("ps") || url.scheme == "wss" {
            "443"
        } else {
            "80"
        };
        let port = if url.port.is_empty() {
            usual_port
        } else {
            &url.port
        };
        let agrees = |pattern: &str, part: &str| pattern.is_empty() || glob::matches(pattern, part);
        agrees(&self.scheme, &url.scheme) && agrees(&self.port, port)
    }

    pub fn matches(&self, url: &UrlParts) -> bool {
        let path = if url.path.is_empty() { "/" } else { &url.path };
        glob::matches(&self.host, &url.host)
            && (self.path.is_empty() || glob::matches(&self.path, path))
            && self.agrees_on_scheme_and_port(url)
    }
}
