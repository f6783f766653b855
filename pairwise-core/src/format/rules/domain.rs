//! A parameter's values as rules compare them: all numbers, or all text.

use std::cmp::Ordering;

use crate::format::number::Number;
use crate::format::text::fold;
use crate::{Comparison, Condition, Parameter, sort};

/// A value or a literal, in the form in which it is compared.
#[derive(Clone, Debug)]
pub(in crate::format) enum Key {
    Number(Number),
    Text(String),
}

impl Key {
    pub fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => left.compare(right),
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            (Self::Number(_), Self::Text(_)) => Ordering::Less,
            (Self::Text(_), Self::Number(_)) => Ordering::Greater,
        }
    }
}

pub(in crate::format) struct Domain {
    /// One for each value. Only a value's first name counts, as in PICT.
    pub keys: Vec<Key>,
    /// The values in the order of their keys, so that no comparison scans them all.
    sorted: Vec<usize>,
}

impl Domain {
    pub fn new(parameter: &Parameter, is_text: bool, case_sensitive: bool) -> Self {
        let names = || parameter.values.iter().map(|value| value.name.as_str());
        let number = |name| Number::parse(name).filter(|_| !is_text).map(Key::Number);
        let keys: Vec<Key> = names()
            .map(number)
            .collect::<Option<_>>()
            .unwrap_or_else(|| names().map(|name| Key::Text(fold(name, case_sensitive))).collect());
        let mut sorted: Vec<usize> = (0..keys.len()).collect();
        sort::by(&mut sorted, &|&a, &b| keys[a].compare(&keys[b]));
        Self { keys, sorted }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.keys.first(), Some(Key::Number(_)))
    }

    /// Whether two values are equal to a rule.
    pub fn has_ties(&self) -> bool {
        self.sorted.windows(2).any(|pair| self.keys[pair[0]].compare(&self.keys[pair[1]]).is_eq())
    }

    /// The values as integers, if they all are.
    pub fn integers(&self) -> Option<Vec<i128>> {
        let integer = |key: &Key| if let Key::Number(n) = key { n.integer } else { None };
        self.keys.iter().map(integer).collect()
    }

    /// The values that compare so with `key`. For `<>` they are the values that do not.
    pub fn select(&self, comparison: Comparison, key: &Key) -> &[usize] {
        let start = self.sorted.partition_point(|&v| self.keys[v].compare(key).is_lt());
        let end =
            start + self.sorted[start..].partition_point(|&v| self.keys[v].compare(key).is_eq());
        match comparison {
            Comparison::Equal | Comparison::NotEqual => &self.sorted[start..end],
            Comparison::Less => &self.sorted[..start],
            Comparison::LessOrEqual => &self.sorted[..end],
            Comparison::Greater => &self.sorted[end..],
            Comparison::GreaterOrEqual => &self.sorted[start..],
        }
    }
}

/// The parameter has one of the values, which may come in any order and more than once.
pub(super) fn one_of(parameter: usize, mut values: Vec<usize>) -> Condition {
    values.sort_unstable();
    values.dedup();
    Condition::In { parameter, values }
}

/// Whether `text` fits a pattern in which `*` is any run of characters and `?` is any one.
pub(super) fn is_like(text: &str, pattern: &[char]) -> bool {
    let text: Vec<char> = text.chars().collect();
    let (mut t, mut p) = (0, 0);
    // Only the latest star ever needs to take more of the text.
    let mut retry = None;
    while t < text.len() {
        match (pattern.get(p), retry) {
            (Some('*'), _) => {
                p += 1;
                retry = Some((t + 1, p));
            }
            (Some(&wanted), _) if wanted == '?' || wanted == text[t] => (t, p) = (t + 1, p + 1),
            (_, Some(start)) => {
                (t, p) = start;
                retry = Some((t + 1, p));
            }
            (_, None) => return false,
        }
    }
    pattern[p..].iter().all(|&wanted| wanted == '*')
}
