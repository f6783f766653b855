//! The names of tests, whether their rows are chosen at compile time or at run time.
//!
//! A name is one *segment* for each parameter, such as `browser_safari`. A segment depends on its own
//! value and on those that it could be confused with, never on a position, so adding a value seldom
//! renames another.

use std::collections::HashMap;
use std::fmt::Write;

use crate::{Model, Outcome};

/// Most file systems allow 255 bytes, which leaves room for an extension such as `.snap.new`.
const LONGEST_NAME: usize = 240;
/// The bytes of one value in a test's name.
const LONGEST_SLUG: usize = 48;

/// The segment for each value of a parameter. `texts` tell the values apart, and `words` gives one
/// in snake case, exactly if its second argument is true.
pub fn segments(
    parameter: &str,
    texts: &[String],
    words: &dyn Fn(usize, bool) -> String,
) -> Vec<String> {
    let mut prefix = identifier(&snake_case(parameter));
    if !prefix.starts_with(char::is_alphabetic) {
        prefix = join(["p", &prefix]);
    }
    distinct(texts.len(), &|value, attempt| {
        let slug = Some(words(value, attempt > 0)).filter(|slug| !slug.is_empty());
        let slug = identifier(&slug.unwrap_or_else(|| words(value, true)));
        if attempt < 2 && (1..=LONGEST_SLUG).contains(&slug.len()) {
            return join([&*prefix, &slug]);
        }
        let kept = start(&slug, LONGEST_SLUG - 9).trim_end_matches('_');
        join([&*prefix, kept, &format!("{:08x}", hash(&texts[value]) >> 32)])
    })
}

/// Names each value by the first of three attempts that no other value shares.
pub fn distinct(count: usize, name: &dyn Fn(usize, usize) -> String) -> Vec<String> {
    let mut names: Vec<String> = (0..count).map(|value| name(value, 0)).collect();
    for attempt in 1..3 {
        let mut uses: HashMap<String, usize> = HashMap::new();
        names.iter().for_each(|name| *uses.entry(name.clone()).or_default() += 1);
        if uses.len() == count {
            break;
        }
        for (value, shared) in names.iter_mut().enumerate().filter(|(_, name)| uses[*name] > 1) {
            *shared = name(value, attempt);
        }
    }
    names
}

/// How a row stops early, as the end of its name. A passing test shows only its name, and
/// `pairwise locate` must not take such a row to clear its other values.
pub fn marks(model: &Model, row: &[usize]) -> String {
    let has = |outcome| {
        model.outcomes.iter().any(|rule| rule.outcome == outcome && rule.condition.holds(row))
    };
    let is_invalid = has(Outcome::Rejected)
        || row
            .iter()
            .zip(&model.parameters)
            .any(|(&value, parameter)| parameter.values[value].is_invalid);
    let marks = [
        (is_invalid, INVALID),
        (has(Outcome::Panics), "__panics"),
        (has(Outcome::Returns), "__returns"),
    ];
    marks.map(|(is_marked, mark)| if is_marked { mark } else { "" }).concat()
}

/// The mark of a row that the code must reject. It comes first.
pub const INVALID: &str = "__invalid";

/// Segments joined by `__`, then `marks`. Only a shortened name has three underscores in a row.
pub fn test_name(segments: &[&str], marks: &str) -> String {
    let (name, room) = (whole_name(segments), LONGEST_NAME - marks.len());
    if name.len() <= room {
        return name + marks;
    }
    format!("{}___{:016x}{marks}", start(&name, room - 19).trim_end_matches('_'), hash(&name))
}

/// Twelve hexadecimal digits that stand for a row's values.
pub fn row_id(segments: &[&str]) -> String {
    format!("{:012x}", hash(&whole_name(segments)) >> 16)
}

/// Segments joined by `__`. By hand, as `join` is slow at opt-level 0 and this runs for every test.
pub fn whole_name(segments: &[&str]) -> String {
    let (mut name, mut at) = (String::with_capacity(LONGEST_NAME), 0);
    while at < segments.len() {
        // An absent value has no segment.
        if !name.is_empty() && !segments[at].is_empty() {
            name.push_str("__");
        }
        name.push_str(segments[at]);
        at += 1;
    }
    name
}

/// Whether a string can stand for itself in a table, without its quotes.
pub fn is_plain_text(text: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || " _-./+".contains(c);
    text.starts_with(char::is_alphanumeric) && !text.ends_with(' ') && text.chars().all(is_plain)
}

/// A text in snake case. An exact one also keeps capitals and punctuation, as words.
pub fn text_words(text: &str, is_exact: bool) -> String {
    if text.is_empty() {
        return "empty".to_owned();
    }
    if !is_exact {
        let is_negative =
            text.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_numeric));
        return join([if is_negative { "neg" } else { "" }, &snake_case(text)]);
    }
    let words = text.split_inclusive(|c: char| !c.is_alphanumeric()).map(|piece| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let case = match word.contains(char::is_uppercase) {
            true if word.contains(char::is_lowercase) => "cap",
            true => "upper",
            false => "",
        };
        let symbol = piece[word.len()..].chars().next().map(symbol_name).unwrap_or_default();
        join([case, &snake_case(word), &symbol])
    });
    join(words)
}

fn symbol_name(symbol: char) -> String {
    const NAMES: &str = "\tTAB\nNEWLINE\rCR\0NUL SPACE!BANG\"QUOTE#HASH$DOLLAR%PERCENT&AND'TICK(OPEN)CLOSE\
        *STAR+PLUS,COMMA-MINUS.DOT/SLASH:COLON;SEMI<LT=EQ>GT?QUESTION@AT[LBRACKET\\BACKSLASH\
        ]RBRACKET^CARET_UNDERSCORE`BACKTICK{LBRACE|PIPE}RBRACE~TILDE";
    match NAMES.split_once(symbol) {
        Some((_, rest)) => {
            rest.chars().take_while(char::is_ascii_uppercase).collect::<String>().to_lowercase()
        }
        None => format!("u{:x}", u32::from(symbol)),
    }
}

/// Lower-case words joined by single underscores: `MacOs` gives `mac_os`, and `HTTPServer`
/// gives `http_server`.
pub fn snake_case(text: &str) -> String {
    if is_one_word(text) {
        return text.to_owned();
    }
    let characters: Vec<char> = text.chars().collect();
    let mut snake = String::new();
    for (index, &character) in characters.iter().enumerate().filter(|(_, c)| c.is_alphanumeric()) {
        let previous = index.checked_sub(1).map_or(' ', |previous| characters[previous]);
        let is_lower_next = characters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let begins_word = character.is_uppercase() && (previous.is_lowercase() || is_lower_next);
        if !snake.is_empty() && (begins_word || !previous.is_alphanumeric()) {
            snake.push('_');
        }
        snake.extend(character.to_lowercase());
    }
    snake
}

/// Writes as a code point each letter that may not be in an identifier, or that rustc might
/// normalise into another.
fn identifier(snake: &str) -> String {
    if is_one_word(snake) {
        return snake.to_owned();
    }
    let mut safe = String::new();
    for character in snake.chars() {
        match character {
            'a'..='z'
            | '0'..='9'
            | '_'
            | 'ß'..='ö'
            | 'ø'..='ž'
            | 'ά'..='ώ'
            | 'а'..='џ'
            | 'ぁ'..='ゖ'
            | 'ァ'..='ヺ'
            | 'ー'
            | '一'..='龥'
            | '가'..='힣' => safe.push(character),
            _ => _ = write!(safe, "_u{:x}_", u32::from(character)),
        }
    }
    join(safe.split('_'))
}

/// Whether a text can be in a name as it stands. Most can, and skip the slow work on characters.
fn is_one_word(text: &str) -> bool {
    let mut rest = text.as_bytes();
    while let [b'a'..=b'z' | b'0'..=b'9', after @ ..] = rest {
        rest = after;
    }
    rest.is_empty()
}

/// The words that are not empty, joined by `_`.
pub fn join<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let mut joined = String::new();
    words.into_iter().for_each(|word| append(&mut joined, word.as_ref()));
    joined
}

fn append(joined: &mut String, word: &str) {
    joined.push_str(if joined.is_empty() || word.is_empty() { "" } else { "_" });
    joined.push_str(word);
}

/// As much of the start of a text as fits in some bytes.
pub fn start(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// FNV-1a, since the standard library's hash may change between releases and names must not.
pub fn hash(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    // The last byte would otherwise hardly reach the top bits.
    text.bytes().chain([0; 4]).fold(0xcbf2_9ce4_8422_2325, step)
}
