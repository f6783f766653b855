//! The names of values in tables and messages, and the names of tests.
//!
//! A name depends on its own value and on those that it could be confused with, never on a
//! position, so adding a value seldom renames another.

use std::collections::HashMap;
use std::fmt::Write;

use crate::attribute::{Cell, Form, Parameter, Value};
use crate::syntax::{Literal, Node, Token, TokenKind};

/// Most file systems allow 255 bytes, which leaves room for an extension such as `.snap.new`.
const LONGEST_NAME: usize = 240;
/// The bytes of one value in a test's name.
const LONGEST_SLUG: usize = 48;

/// For each value of a parameter, for each of its forms.
pub type ByForm = Vec<Vec<String>>;

/// What tables, plans and messages call each form: `Safari` for `Browser::Safari`, `en` for `"en"`.
pub fn labels(parameter: &Parameter) -> ByForm {
    distinct(parameter, 3, |value, index, attempt| {
        let form = &value.forms[index];
        let short = match (&form.text, &*form.cells) {
            (None, [cell]) if attempt == 0 => short_label(cell),
            _ => None,
        };
        match own_label(value, index) {
            Some(label) if attempt < 2 => label.to_owned(),
            _ => short.unwrap_or_else(|| form.spelling()),
        }
    })
}

/// The segment of a test's name for each form, such as `browser_safari`.
pub fn segments(parameter: &Parameter) -> ByForm {
    let mut prefix = identifier(&snake_case(&parameter.name()));
    if !prefix.starts_with(char::is_alphabetic) {
        prefix = join(["p", &prefix]);
    }
    distinct(parameter, 3, |value, index, attempt| {
        let (form, label) = (&value.forms[index], own_label(value, index));
        let words = |is_exact| match label {
            Some(label) => text_words(label, is_exact),
            None => form_words(form, is_exact),
        };
        let slug = Some(words(attempt > 0)).filter(|slug| !slug.is_empty());
        let slug = identifier(&slug.unwrap_or_else(|| words(true)));
        if attempt < 2 && (1..=LONGEST_SLUG).contains(&slug.len()) {
            return join([&prefix, &slug]);
        }
        let kept = &slug[..slug.floor_char_boundary(LONGEST_SLUG - 9)];
        let digest = hash(&label.map_or_else(|| form.spelling(), str::to_owned)) >> 32;
        join([&prefix, kept.trim_end_matches('_'), &format!("{digest:08x}")])
    })
}

/// Segments joined by `__`, then `marks`. Only a shortened name has three underscores in a row.
pub fn test_name(segments: &[&str], marks: &str) -> String {
    let (name, room) = (segments.join("__"), LONGEST_NAME - marks.len());
    if name.len() <= room {
        return name + marks;
    }
    let kept = name[..name.floor_char_boundary(room - 19)].trim_end_matches('_');
    format!("{kept}___{:016x}{marks}", hash(&name))
}

/// Names each form by its first attempt that no other form shares.
fn distinct(
    parameter: &Parameter,
    attempts: usize,
    name: impl Fn(&Value, usize, usize) -> String,
) -> ByForm {
    let first = |value: &Value| (0..value.forms.len()).map(|form| name(value, form, 0)).collect();
    let mut names: ByForm = parameter.values.iter().map(first).collect();
    for attempt in 1..attempts {
        let mut uses: HashMap<String, usize> = HashMap::new();
        names.iter().flatten().for_each(|name| *uses.entry(name.clone()).or_default() += 1);
        if uses.values().all(|&count| count == 1) {
            break;
        }
        for (value, names) in parameter.values.iter().zip(&mut names) {
            for (form, shared) in names.iter_mut().enumerate().filter(|(_, name)| uses[*name] > 1) {
                *shared = name(value, form, attempt);
            }
        }
    }
    names
}

/// The label that the user gave. It names the value itself, and not its aliases.
fn own_label(value: &Value, form: usize) -> Option<&str> {
    value.label.as_ref().filter(|_| form == 0).map(|label| label.name.as_str())
}

fn short_label(cell: &Cell) -> Option<String> {
    match (&cell.phrase.expr.node, cell.phrase.expr.literal()) {
        (_, Some(Literal::Text(text))) => {
            let is_plain = |c: char| c.is_alphanumeric() || " _-./+".contains(c);
            let is_tidy = text.starts_with(char::is_alphanumeric) && !text.ends_with(' ');
            (is_tidy && text.chars().all(is_plain)).then_some(text)
        }
        (Node::Path(path), None) if is_variant(path) && !cell.spelling.contains(['<', '&']) => {
            path.last().cloned()
        }
        _ => None,
    }
}

/// Whether a path's last segment says enough, as in `Os::Linux` but not in `f64::MAX`.
fn is_variant(path: &[String]) -> bool {
    !matches!(path, [.., owner, _] if is_primitive(owner))
}

fn is_primitive(name: &str) -> bool {
    crate::syntax::Integer::named(name).is_some() || matches!(name, "f32" | "f64" | "char")
}

/// A form in snake case. An exact one also keeps paths, capitals, suffixes and punctuation.
fn form_words(form: &Form, is_exact: bool) -> String {
    let cell_words = |cell: &Cell| match cell.phrase.expr.literal() {
        Some(Literal::Text(text)) => text_words(&text, is_exact),
        _ => token_words(&cell.phrase.source.tokens, is_exact),
    };
    match &form.text {
        Some(text) => text_words(text, is_exact),
        None => join(form.cells.iter().map(cell_words)),
    }
}

fn token_words(tokens: &[Token], is_exact: bool) -> String {
    let words = tokens.iter().enumerate().map(|(index, token)| {
        let next = tokens.get(index + 1).map_or("", |next| &next.text);
        let is_prefix =
            index == 0 || matches!(tokens[index - 1].kind, TokenKind::Punct | TokenKind::Open);
        match token.kind {
            TokenKind::Word if next == "::" && !is_exact && !is_primitive(&token.text) => {
                String::new()
            }
            TokenKind::Word => snake_case(&token.text),
            TokenKind::Literal => literal_words(&token.text, is_exact),
            TokenKind::Punct if token.text == "-" && is_prefix => "neg".to_owned(),
            TokenKind::Punct if token.text == "&" && is_exact => "ref".to_owned(),
            TokenKind::Punct
                if is_exact && !matches!(&*token.text, "::" | "," | "." | "<" | ">") =>
            {
                text_words(&token.text, true)
            }
            TokenKind::Open if is_exact && matches!(next, ")" | "]") => "empty".to_owned(),
            _ => String::new(),
        }
    });
    join(words)
}

fn literal_words(text: &str, is_exact: bool) -> String {
    match Literal::parse(text) {
        Some(Literal::Text(text)) => text_words(&text, is_exact),
        Some(Literal::Char(character)) => text_words(&character.to_string(), is_exact),
        Some(Literal::Integer(number, Some(_))) if !is_exact => number.to_string(),
        Some(Literal::Integer(..)) => text.replace('_', "").to_lowercase().replace('\'', "_"),
        _ => snake_case(&text.replace('-', "_neg_")),
    }
}

fn text_words(text: &str, is_exact: bool) -> String {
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

fn join<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let mut joined = String::new();
    for word in words.into_iter().filter(|word| !word.as_ref().is_empty()) {
        joined.push_str(if joined.is_empty() { "" } else { "_" });
        joined.push_str(word.as_ref());
    }
    joined
}

/// FNV-1a, since the standard library's hash may change between releases and names must not.
pub fn hash(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    // The last byte would otherwise hardly reach the top bits.
    text.bytes().chain([0; 4]).fold(0xcbf2_9ce4_8422_2325, step)
}
