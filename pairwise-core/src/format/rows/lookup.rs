//! Finds what a cell names, after a person or a spreadsheet has had its way with the spelling.

use std::collections::HashMap;

use crate::format::ReadOptions;
use crate::format::number::Number;
use crate::format::text::fold;
use crate::{Model, Parameter};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Match {
    One(usize),
    Several,
    None,
}

pub(super) struct Lookup {
    exact: HashMap<String, usize>,
    /// Tried in turn, and each trusted only where it leaves one candidate.
    loose: [HashMap<String, Match>; 2],
    loosest: fn(&str) -> Option<String>,
    case_sensitive: bool,
}

impl Lookup {
    /// Headings may also differ in spacing: `file_system` finds `File system`.
    pub fn of_parameters(model: &Model, options: &ReadOptions) -> Self {
        let mut lookup = Self::new(options, |name| Some(name.replace([' ', '_', '-'], "")));
        for (index, parameter) in model.parameters.iter().enumerate() {
            lookup.add(parameter.name.clone(), index);
        }
        lookup
    }

    /// Numbers may also be written another way: `1` finds `1.0`.
    pub fn of_values(parameter: &Parameter, options: &ReadOptions) -> Self {
        let mut lookup = Self::new(options, |name| Number::parse(name).map(Number::canonical));
        let values = || parameter.values.iter().enumerate();
        let firsts = values().map(|(index, value)| (index, value.is_invalid, &value.name));
        let aliases = values().flat_map(|(index, value)| {
            value.aliases.iter().map(move |alias| (index, value.is_invalid, alias))
        });
        let names: Vec<_> = firsts.chain(aliases).collect();
        for &(index, is_invalid, name) in &names {
            let prefix = is_invalid.then_some(options.invalid_prefix);
            lookup.add(prefix.into_iter().chain(name.chars()).collect(), index);
        }
        // The mark may be left out, unless that names a valid value.
        for (index, _, name) in names.into_iter().filter(|&(_, is_invalid, _)| is_invalid) {
            lookup.add(name.clone(), index);
        }
        lookup
    }

    fn new(options: &ReadOptions, loosest: fn(&str) -> Option<String>) -> Self {
        let case_sensitive = options.case_sensitive;
        Self { exact: HashMap::new(), loose: Default::default(), loosest, case_sensitive }
    }

    fn add(&mut self, name: String, index: usize) {
        if self.exact.contains_key(&name) {
            return;
        }
        for (key, map) in self.loose_keys(&name).into_iter().zip(&mut self.loose) {
            let Some(key) = key else { continue };
            let found = map.entry(key).or_insert(Match::One(index));
            if *found != Match::One(index) {
                *found = Match::Several;
            }
        }
        self.exact.insert(name, index);
    }

    fn loose_keys(&self, name: &str) -> [Option<String>; 2] {
        let folded = fold(name.trim(), self.case_sensitive);
        let loosest = (self.loosest)(&folded);
        [Some(folded), loosest]
    }

    pub fn is_exact(&self, text: &str) -> bool {
        self.exact.contains_key(text)
    }

    pub fn find(&self, text: &str) -> Match {
        // Apostrophes keep a spreadsheet from reading a cell as a formula.
        let spellings = [text, text.trim(), text.trim().trim_start_matches('\'')];
        if let Some(&index) = spellings.iter().find_map(|&spelling| self.exact.get(spelling)) {
            return Match::One(index);
        }
        let loosely = |spelling: &&str| {
            let mut keys = self.loose_keys(spelling).into_iter().zip(&self.loose);
            keys.find_map(|(key, map)| map.get(&key?).copied())
        };
        spellings[1..].iter().find_map(loosely).unwrap_or(Match::None)
    }
}
