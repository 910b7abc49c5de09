//! Keeping other people's text inert, and small helpers for sentences.

use sha2::{Digest, Sha256};

/// One line with no control characters: safe in a terminal, a log or a header.
pub fn one_line(text: &str) -> String {
    let acts_on_display = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words = text.split(|c: char| c.is_control() || c.is_whitespace() || acts_on_display(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Keeps line breaks and spacing, and blanks every other control character.
pub fn printable(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && c != '\n', " ")
}

/// The first line, cut to a length that suits a table cell or a message.
pub fn headline(text: &str) -> String {
    const LONGEST: usize = 80;
    let line = one_line(text.trim().lines().next().unwrap_or_default());
    match line.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line,
    }
}

/// A workout's first line, with its target if its text has no figure and so does not tell it.
pub fn title(prescribed: &str, target: Option<&str>) -> String {
    match target.filter(|_| !has_a_figure(prescribed)) {
        Some(target) => format!("{} ({})", headline(prescribed), one_line(target)),
        None => headline(prescribed),
    }
}

pub fn has_a_figure(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// `1 day`, `3 days`, `2 activities`
pub fn count(number: impl TryInto<i64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(i64::MAX);
    match noun.strip_suffix("ity") {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ities"),
        None => format!("{number} {noun}s"),
    }
}

/// `two`, or `14`
pub fn in_words(number: usize) -> String {
    const WORDS: [&str; 10] =
        ["none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    WORDS.get(number).map_or_else(|| number.to_string(), |word| (*word).to_owned())
}

/// `a, b and c`
pub fn listing(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The sentences that there are, as one note.
pub fn joined(sentences: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    sentences.into_iter().flatten().reduce(|first, second| format!("{first} {second}"))
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A capital at the start and a full stop at the end.
pub fn sentence(text: &str) -> String {
    capitalised(text.trim_end_matches('.')) + "."
}

/// SHA-256, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($source:expr) => {{
        #[allow(clippy::expect_used, reason = "the source is fixed text")]
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("a valid pattern"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// Indented JSON in which the control characters that JSON allows, but a terminal obeys, are escaped too.
pub fn json_text(value: &serde_json::Value) -> String {
    let controls = pattern!(r"[\x7f-\x9f]");
    let escape = |found: &regex::Captures| {
        found[0].chars().map(|control| format!("\\u{:04x}", control as u32)).collect::<String>()
    };
    controls.replace_all(&format!("{value:#}"), escape).into_owned()
}

/// A path's last part, or the whole where it has none, such as `.`.
pub fn file_name(path: &std::path::Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// As one word of a shell command.
pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| format!("{word:?}"), |quoted| quoted.into_owned())
}
