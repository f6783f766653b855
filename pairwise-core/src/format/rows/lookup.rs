//! Finds the parameter or value that a cell names, though a person or a spreadsheet may have
//! changed its spelling.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::format::ReadOptions;
use crate::format::number::Number;
use crate::format::text::{fold, names_of};
use crate::{Model, Parameter};

/// The index of a parameter or a value, and which of its names: 0 for the first, `n` for the `n`th
/// alias.
pub type Named = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Match {
    /// As in [`Named`].
    One(usize, usize),
    Several,
    None,
}

/// The names of a model's parameters, or of one parameter's values.
pub struct Lookup {
    exact: HashMap<String, Match>,
    /// The names without their letter case, and then in the forms that `loosest` gives. They are
    /// tried in that order when a cell is no exact name.
    loose: [HashMap<String, Match>; 2],
    loosest: fn(&str) -> Vec<String>,
    case_sensitive: bool,
}

impl Lookup {
    /// Headings may also differ in spacing: `file_system` finds `File system`.
    pub fn of_parameters(model: &Model, options: &ReadOptions) -> Self {
        let mut lookup = Self::new(options, |name| vec![name.replace([' ', '_', '-'], "")]);
        let mut names = Vec::new();
        for (index, parameter) in model.parameters.iter().enumerate() {
            names.push((parameter.name.clone(), Match::One(index, 0)));
        }
        lookup.add(names);
        lookup
    }

    /// Numbers may also be written another way: `1` finds `1.0`, and `1,000` finds `1000`.
    pub fn of_values(parameter: &Parameter, options: &ReadOptions) -> Self {
        let mut lookup = Self::new(options, numbers);
        let (mut firsts, mut aliases, mut unmarked) = (Vec::new(), Vec::new(), Vec::new());
        for (index, value) in parameter.values.iter().enumerate() {
            for (turn, name) in names_of(value).iter().enumerate() {
                let (mut written, meaning) = ((*name).to_owned(), Match::One(index, turn));
                if value.is_invalid {
                    unmarked.push((written.clone(), meaning));
                    written.insert(0, options.invalid_prefix);
                }
                if turn == 0 { &mut firsts } else { &mut aliases }.push((written, meaning));
            }
        }
        lookup.add(firsts);
        lookup.add(aliases);
        // An invalid value's `~` may be left out, unless that names a valid value.
        lookup.add(unmarked);
        lookup
    }

    fn new(options: &ReadOptions, loosest: fn(&str) -> Vec<String>) -> Self {
        let case_sensitive = options.case_sensitive;
        Self { exact: HashMap::new(), loose: Default::default(), loosest, case_sensitive }
    }

    /// Adds names and their meanings. A name that an earlier call added keeps its own.
    fn add(&mut self, mut names: Vec<(String, Match)>) {
        for (name, meaning) in &mut names {
            if self.is_exact(name) {
                *meaning = Match::None;
            }
        }
        for (name, meaning) in &names {
            if *meaning != Match::None {
                for (level, keys) in self.loose_keys(name).iter().enumerate() {
                    for key in keys {
                        insert(&mut self.loose[level], key, *meaning);
                    }
                }
                insert(&mut self.exact, name, *meaning);
            }
        }
    }

    fn loose_keys(&self, name: &str) -> [Vec<String>; 2] {
        let folded = fold(normalized(name).trim(), self.case_sensitive);
        let loosest = (self.loosest)(&folded);
        [vec![folded], loosest]
    }

    /// Whether a text is a name just as it stands.
    pub fn is_exact(&self, text: &str) -> bool {
        self.exact.contains_key(text)
    }

    /// The one parameter or value that a text names, and which of its names that is.
    pub fn one(&self, text: &str) -> Option<Named> {
        if let Match::One(index, alias) = self.find(text) { Some((index, alias)) } else { None }
    }

    pub(super) fn find(&self, text: &str) -> Match {
        // Apostrophes keep a spreadsheet from reading a cell as a formula.
        let spellings = [text, text.trim(), text.trim().trim_start_matches('\'')];
        for spelling in &spellings {
            if let Some(&found) = self.exact.get(*spelling) {
                return found;
            }
        }
        for spelling in &spellings[1..] {
            for (level, keys) in self.loose_keys(spelling).iter().enumerate() {
                let mut found = Match::None;
                for key in keys {
                    found =
                        either(found, *self.loose[level].get(key.as_str()).unwrap_or(&Match::None));
                }
                if found != Match::None {
                    return found;
                }
            }
        }
        Match::None
    }
}

fn insert(map: &mut HashMap<String, Match>, name: &str, meaning: Match) {
    let earlier = *map.get(name).unwrap_or(&Match::None);
    map.insert(name.to_owned(), either(earlier, meaning));
}

/// What a text names that has both of these readings.
fn either(first: Match, second: Match) -> Match {
    match (first, second) {
        (Match::None, only) | (only, Match::None) => only,
        (Match::One(one, _), Match::One(other, _)) if one == other => first,
        _ => Match::Several,
    }
}

/// The text with full-width forms made plain, as East Asian keyboards type them. With `tools`, whose
/// tables a test's build does without, accents are also joined to their letters, as macOS needs.
fn normalized(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let narrow = |character| match character {
        '！'..='～' => char::from((character as u32 - '！' as u32) as u8 + b'!'),
        '\u{3000}' => ' ',
        _ => character,
    };
    let characters = text.chars().map(narrow);
    #[cfg(feature = "tools")]
    let characters = unicode_normalization::UnicodeNormalization::nfkc(characters);
    characters.collect::<String>().into()
}

/// Each number that a text may be, in the spelling that equal numbers share. `1,000` may be one or
/// a thousand, and a spreadsheet keeps `5%` as `0.05`.
fn numbers(text: &str) -> Vec<String> {
    let (text, is_percent) =
        text.strip_suffix('%').map_or((text, false), |rest| (rest.trim(), true));
    let mut numbers = Vec::new();
    for point in &[".", ","] {
        let (whole, fraction) = text.split_at(text.find(point).unwrap_or(text.len()));
        let Some(mut digits) = ungrouped(whole) else { continue };
        if !fraction.is_empty() {
            digits = digits + "." + &fraction[1..];
        }
        if let Some(number) = Number::parse(&(digits + if is_percent { "e-2" } else { "" })) {
            numbers.push(number.canonical());
        }
    }
    numbers
}

/// A whole number without the marks between its thousands, or `None` if a mark is anywhere else.
fn ungrouped(whole: &str) -> Option<String> {
    let (mut digits, mut last_mark) = (String::new(), None);
    for character in whole.chars() {
        if matches!(character, ',' | '.' | ' ' | '\'' | '’') {
            let lead = digits.trim_start_matches(['-', '+']);
            match last_mark.replace(digits.len()) {
                None if (1..=3).contains(&lead.len()) && !lead.starts_with('0') => {}
                Some(last) if digits.len() == last + 3 => {}
                _ => return None,
            }
        } else {
            digits.push(character);
        }
    }
    last_mark.is_none_or(|last| digits.len() == last + 3).then_some(digits)
}
