//! Numbers and their nouns, as the commands and the report word them.

use std::fmt::Display;

use pairwise_core::Model;
use pairwise_core::internal::combination_noun;

/// `1 row` or `1,200 rows`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// `1 row breaks` or `2 rows break`.
pub fn clause(number: impl Display + Copy, noun: &str, singular: &str, plural: &str) -> String {
    format!("{} {}", count(number, noun), if grouped(number) == "1" { singular } else { plural })
}

/// A whole number with commas between its thousands. Any other number stays as it is.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return digits;
    }
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// Rounded down to a tenth, so that only all is 100.
pub fn percent(part: u64, whole: u64) -> f64 {
    (part * 1000).checked_div(whole).unwrap_or(1000) as f64 / 10.0
}

/// What a model's combinations are called, in a text that may speak of two strengths.
pub fn combination(model: &Model, strength: usize) -> String {
    let noun = combination_noun(model, strength);
    let names_its_size = noun != combination_noun(model, strength + 1);
    if names_its_size { noun.to_owned() } else { format!("strength-{strength} {noun}") }
}

/// How many characters of a name are shown where it may be repeated thousands of times.
pub const LONGEST_NAME: usize = 300;

/// The first `most` characters of a text, and an ellipsis if it has more.
pub fn abridged(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Users' text, with no control character that would move a terminal's cursor.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_all_is_a_hundred_percent() {
        assert_eq!([percent(99_999, 100_000), percent(7, 7), percent(0, 0)], [99.9, 100.0, 100.0]);
    }

    #[test]
    fn numbers_agree_with_their_nouns() {
        assert_eq!(clause(1, "row", "adds", "add"), "1 row adds");
        assert_eq!(clause(1_234_567, "row", "adds", "add"), "1,234,567 rows add");
        assert_eq!(grouped("1.3e30"), "1.3e30");
    }
}
