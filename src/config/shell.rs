//! Command lines, as people write them for any shell. A backslash is kept unless it escapes a quote or a space,
//! since it is also the separator of Windows paths. In such a path it escapes nothing.

use super::output::Checked;

pub fn split(line: &str) -> Checked<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut open_quote = None;
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        let is_separator = character == '\\' && word.as_deref().is_some_and(is_windows_path);
        let mut push = |character| word.get_or_insert_default().push(character);
        match (open_quote, character) {
            _ if is_separator => push(character),
            (None, '\\') => push(
                characters
                    .next_if(|next| "\"' &".contains(*next))
                    .unwrap_or('\\'),
            ),
            (Some('"'), '\\') => push(characters.next_if_eq(&'"').unwrap_or('\\')),
            (Some(quote), _) if quote == character => open_quote = None,
            (Some(_), _) => push(character),
            (None, '"' | '\'') => {
                open_quote = Some(character);
                word.get_or_insert_default();
            }
            (None, '“' | '”' | '‘' | '’') => {
                return Err(
                    "its command line has curly quotes. Replace them with straight ones.".into(),
                );
            }
            (None, '#') if word.is_none() => break,
            (None, _) if character.is_whitespace() => words.extend(word.take()),
            (None, _) => word.get_or_insert_default().push(character),
        }
        if words.len() > 1000 {
            return Err("its command line has over 1000 words.".into());
        }
    }
    if open_quote.is_some() {
        return Err("its command line has a quote that is not closed.".into());
    }
    words.extend(word);
    Ok(words)
}

/// Whether a word, or the value of `--flag=value`, starts with a drive or a variable of Windows.
fn is_windows_path(word: &str) -> bool {
    let flag = word.bytes().take(64).position(|byte| byte == b'=');
    let value = flag.and_then(|end| word.get(end + 1..)).unwrap_or(word);
    match value.as_bytes() {
        [drive, b':'] | [drive, b':', b'\\', ..] => drive.is_ascii_alphabetic(),
        [b'%', first, ..] => first.is_ascii_alphabetic(),
        _ => false,
    }
}

/// Some apps take a whole line as the command. A path with a space in it has a slash before that space.
pub fn words_of_command(command: &str) -> Checked<Vec<String>> {
    let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    match command.trim().split_once(' ') {
        _ if command.trim().starts_with('"') => split(command),
        Some((program, _)) if program.bytes().all(is_in_name) => split(command),
        _ => Ok(vec![command.into()]),
    }
}

/// The name of a program, without its folder or the ending that Windows gives it.
pub fn program_name(path: &str) -> &str {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    file.trim_end_matches(".cmd").trim_end_matches(".exe")
}

/// Whether it can be part of the name of a variable.
pub fn is_in_identifier(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Splits `--flag=value`.
pub fn flag_and_value(word: &str) -> (&str, Option<&str>) {
    match word.split_once('=') {
        Some((flag, value)) if flag.starts_with("--") => (flag, Some(value)),
        _ => (word, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_group_and_windows_paths_survive() {
        let words =
            split(r#"a "b c" --d='e "f"' C:\tools\x.js "C:\My Files" g\ h "" "i\"j" # k"#).unwrap();
        assert_eq!(
            words,
            [
                "a",
                "b c",
                "--d=e \"f\"",
                r"C:\tools\x.js",
                r"C:\My Files",
                "g h",
                "",
                "i\"j"
            ]
        );
        assert!(split("a 'b").is_err());
        assert_eq!(
            split(r#"C:\a\ D:\ "C:\My Files\" --in=%TEMP%\ b"#).unwrap(),
            [r"C:\a\", r"D:\", r"C:\My Files\", r"--in=%TEMP%\", "b"]
        );
    }

    #[test]
    fn any_words_come_back_from_their_quoted_form() {
        let mut random = fastrand::Rng::with_seed(2);
        let characters: Vec<char> = "a \"'\\$#é\t".chars().collect();
        for _ in 0..2000 {
            let mut word = || {
                (0..random.usize(..6))
                    .map(|_| characters[random.usize(..characters.len())])
                    .collect()
            };
            let words: [String; 3] = [word(), word(), word()];
            let quoted = words
                .clone()
                .map(|word| format!("'{}'", word.replace('\'', r"'\''")));
            assert_eq!(split(&quoted.join(" ")).unwrap(), words);
        }
    }
}
