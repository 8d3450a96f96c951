//! Paths within a skill's folder. A path is the part of a URI after the folder, with its escapes decoded.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

const UNSAFE_IN_PATH: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'%')
    .add(b'?')
    .add(b'#')
    .add(b'"')
    .add(b'<')
    .add(b'>');

pub fn decode(escaped: &str) -> String {
    let bytes: Vec<u8> = percent_decode_str(escaped).collect();
    String::from_utf8_lossy(&bytes).into()
}

/// The path of `uri`, if that is plainly inside `folder`.
pub fn path_in(folder: &str, uri: &str) -> Option<String> {
    let path = decode(uri.strip_prefix(folder)?.strip_prefix('/')?);
    let is_plain = |segment: &str| !matches!(segment, "" | "." | "..");
    path.split(['/', '\\']).all(is_plain).then_some(path)
}

pub fn uri_of(folder: &str, path: &str) -> String {
    let mut uri = folder.to_string();
    if !path.is_empty() {
        uri.push('/');
        uri.extend(utf8_percent_encode(path, UNSAFE_IN_PATH));
    }
    uri
}

/// The path that a skill's text or a model means by `reference`, which may be a whole URI. It is empty for the folder
/// itself, and `None` outside it.
pub fn resolve(folder: &str, reference: &str) -> Option<String> {
    let relative = match reference.strip_prefix(folder) {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => decode(rest),
        _ if reference.contains("://") || reference.starts_with(['/', '\\']) => return None,
        _ => reference.into(),
    };
    let mut segments = Vec::new();
    for segment in relative.split(['/', '\\']) {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            _ => segments.push(segment),
        }
    }
    Some(segments.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_resolves_as_a_path_would() {
        for (reference, path) in [
            ("./a//b/../c.md", Some("a/c.md")),
            ("a\\b", Some("a/b")),
            ("skill://s/a%20b", Some("a b")),
            ("skill://s", Some("")),
            ("../s2/a", None),
            ("/etc/passwd", None),
            ("skill://s2/a", None),
            ("skill://s/%2E%2E/s2/a", None),
        ] {
            assert_eq!(
                resolve("skill://s", reference).as_deref(),
                path,
                "{reference}"
            );
        }
    }

    #[test]
    fn no_reference_leads_out_of_the_folder() {
        let mut random = fastrand::Rng::with_seed(1);
        let pieces = [
            "..",
            ".",
            "/",
            "\\",
            "%2e",
            "%2f",
            "%",
            "a",
            "?",
            "skill://s",
            "é",
        ];
        for _ in 0..20_000 {
            let reference: String = (0..random.usize(..7))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            if let Some(path) = resolve("skill://s", &reference).filter(|path| !path.is_empty()) {
                assert_eq!(
                    path_in("skill://s", &uri_of("skill://s", &path)),
                    Some(path),
                    "{reference}"
                );
            }
        }
    }
}
