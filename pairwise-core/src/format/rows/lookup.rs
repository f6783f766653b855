//! Finds the parameter or value that a cell names, though a person or a spreadsheet may have
//! changed its spelling.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::format::ReadOptions;
use crate::format::number::Number;
use crate::format::text::fold;
use crate::{Model, Parameter, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Match {
    /// A parameter or a value, and which of its names: 0 for the first, `n` for the `n`th alias.
    One(usize, usize),
    Several,
    None,
}

/// The names of a model's parameters, or of one parameter's values.
#[doc(hidden)]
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
        lookup.add(model.parameters.iter().zip(0..).map(|(own, p)| (own.name.clone(), p, 0)));
        lookup
    }

    /// Numbers may also be written another way: `1` finds `1.0`, and `1,000` finds `1000`.
    pub fn of_values(parameter: &Parameter, options: &ReadOptions) -> Self {
        let mut lookup = Self::new(options, numbers);
        let values = || parameter.values.iter().enumerate();
        let marked = |value: &Value, name: &str| {
            value
                .is_invalid
                .then_some(options.invalid_prefix)
                .into_iter()
                .chain(name.chars())
                .collect()
        };
        lookup.add(values().map(|(v, value)| (marked(value, &value.name), v, 0)));
        lookup.add(values().flat_map(|(v, value)| {
            value.aliases.iter().zip(1..).map(move |(alias, n)| (marked(value, alias), v, n))
        }));
        // An invalid value's `~` may be left out, unless that names a valid value.
        lookup.add(values().filter(|(_, value)| value.is_invalid).flat_map(|(v, value)| {
            let names = [&value.name].into_iter().chain(&value.aliases);
            names.zip(0..).map(move |(name, n)| (name.clone(), v, n))
        }));
        lookup
    }

    fn new(options: &ReadOptions, loosest: fn(&str) -> Vec<String>) -> Self {
        let case_sensitive = options.case_sensitive;
        Self { exact: HashMap::new(), loose: Default::default(), loosest, case_sensitive }
    }

    /// Adds names, each with the two numbers of a [`Match::One`]. A name that an earlier call added
    /// keeps its meaning.
    fn add(&mut self, names: impl Iterator<Item = (String, usize, usize)>) {
        let names: Vec<_> = names.filter(|(name, ..)| !self.is_exact(name)).collect();
        for (name, index, alias) in names {
            for (key, map) in self.loose_keys(&name).into_iter().zip(&mut self.loose) {
                key.into_iter().for_each(|key| insert(map, key, index, alias));
            }
            insert(&mut self.exact, name, index, alias);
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
    pub fn one(&self, text: &str) -> Option<(usize, usize)> {
        if let Match::One(index, alias) = self.find(text) { Some((index, alias)) } else { None }
    }

    pub(super) fn find(&self, text: &str) -> Match {
        // Apostrophes keep a spreadsheet from reading a cell as a formula.
        let spellings = [text, text.trim(), text.trim().trim_start_matches('\'')];
        if let Some(&found) = spellings.iter().find_map(|&spelling| self.exact.get(spelling)) {
            return found;
        }
        let loosely = |spelling: &&str| {
            let mut keys = self.loose_keys(spelling).into_iter().zip(&self.loose);
            keys.find_map(|(keys, map)| {
                keys.iter().filter_map(|key| map.get(key).copied()).reduce(either)
            })
        };
        spellings[1..].iter().find_map(loosely).unwrap_or(Match::None)
    }
}

fn insert(map: &mut HashMap<String, Match>, name: String, index: usize, alias: usize) {
    let found = map.entry(name).or_insert(Match::One(index, alias));
    *found = either(*found, Match::One(index, alias));
}

/// What a text names that has both of these readings.
fn either(first: Match, second: Match) -> Match {
    match (first, second) {
        (Match::One(one, _), Match::One(other, _)) if one == other => first,
        _ => Match::Several,
    }
}

/// The text with accents joined to their letters, and full-width forms made plain. macOS and East
/// Asian keyboards produce the others.
fn normalized(text: &str) -> Cow<'_, str> {
    #[cfg(feature = "tools")]
    if !text.is_ascii() {
        return unicode_normalization::UnicodeNormalization::nfkc(text).collect::<String>().into();
    }
    text.into()
}

/// Each number that a text may be, in the spelling that equal numbers share. `1,000` may be one or
/// a thousand, and a spreadsheet keeps `5%` as `0.05`.
fn numbers(text: &str) -> Vec<String> {
    let (text, is_percent) =
        text.strip_suffix('%').map_or((text, false), |rest| (rest.trim(), true));
    let reading = |point: char| {
        let (whole, fraction) = text.split_once(point).unzip();
        let whole = whole.unwrap_or(text);
        let groups: Vec<&str> = whole.split([',', '.', ' ', '\'', '’']).collect();
        let lead = groups[0].trim_start_matches(['-', '+']);
        let is_grouped = (1..=3).contains(&lead.len())
            && !lead.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        if groups.len() > 1 && !is_grouped {
            return None;
        }
        let fraction = fraction.map(|digits| format!(".{digits}")).unwrap_or_default();
        Number::parse(
            &[&*groups.concat(), &*fraction, if is_percent { "e-2" } else { "" }].concat(),
        )
    };
    ['.', ','].into_iter().filter_map(reading).map(Number::canonical).collect()
}
