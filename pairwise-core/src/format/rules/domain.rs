//! A parameter's values as rules compare them: as numbers, or as text.

use std::cmp::Ordering;

use crate::format::number::Number;
use crate::format::text::{differ_only_in_case, fold};
use crate::{Comparison, Condition, Parameter, Value, sort};

/// A value or a literal, in the form in which it is compared. Text is above every number.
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

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }
}

/// Where letter case tells two texts apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Case {
    Nowhere,
    /// In ACTS, `true` and `TRUE` are one keyword.
    OutsideBooleans,
    Everywhere,
}

impl Case {
    fn fold(self, text: &str) -> String {
        fold(
            text,
            self == Self::Everywhere || self == Self::OutsideBooleans && boolean(text).is_none(),
        )
    }
}

pub(in crate::format) struct Domain {
    /// One for each value. Only a value's first name counts, as in PICT.
    pub keys: Vec<Key>,
    /// The values in the order of their keys, so that no comparison scans them all.
    sorted: Vec<usize>,
    case: Case,
}

impl Domain {
    /// A parameter holds numbers if its valid values do. An invalid word among them, such as `~abc`,
    /// stays text, and so does `nan`. With `is_text` every value does.
    pub fn new(parameter: &Parameter, is_text: bool, mut case: Case) -> Self {
        let values = &parameter.values;
        let (mut booleans, mut is_numeric) = (Vec::new(), !is_text);
        for Value { name, is_invalid, .. } in values {
            if boolean(name).is_some() {
                booleans.push(name.as_str());
            }
            is_numeric &=
                *is_invalid || Number::parse(name).is_some() || name.eq_ignore_ascii_case("nan");
        }
        if case == Case::OutsideBooleans && differ_only_in_case(&booleans) {
            case = Case::Everywhere;
        }
        let mut keys = Vec::new();
        for value in values {
            keys.push(match Number::parse(&value.name) {
                Some(number) if is_numeric => Key::Number(number),
                _ => Key::Text(case.fold(&value.name)),
            });
        }
        let mut sorted: Vec<usize> = (0..keys.len()).collect();
        sort::by(&mut sorted, &|&a, &b| keys[a].compare(&keys[b]));
        Self { keys, sorted, case }
    }

    pub fn is_numeric(&self) -> bool {
        self.sorted.first().is_some_and(|&least| self.keys[least].is_number())
    }

    pub fn has_text(&self) -> bool {
        self.sorted.last().is_some_and(|&greatest| !self.keys[greatest].is_number())
    }

    /// Some text in the form in which it is compared with these values.
    pub fn fold(&self, text: &str) -> String {
        self.case.fold(text)
    }

    /// Whether some value equals one of the other's.
    pub fn meets(&self, other: &Self) -> bool {
        self.keys.iter().any(|key| !other.select(Comparison::Equal, key).is_empty())
    }

    /// Whether a rule would find two of the values equal, as it would `1` and `1.0`.
    pub fn has_ties(&self) -> bool {
        self.sorted.windows(2).any(|pair| self.keys[pair[0]].compare(&self.keys[pair[1]]).is_eq())
    }

    /// The values as integers, if they all are.
    pub fn integers(&self) -> Option<Vec<i128>> {
        let mut integers = Vec::new();
        for key in &self.keys {
            let Key::Number(number) = key else { return None };
            integers.push(number.integer?);
        }
        Some(integers)
    }

    /// The values `v` for which `v comparison key` holds. For `<>` it gives those of `=`, as they are
    /// fewer, and the caller negates.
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

pub(super) fn boolean(text: &str) -> Option<bool> {
    let is_true = text.eq_ignore_ascii_case("true");
    (is_true || text.eq_ignore_ascii_case("false")).then_some(is_true)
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
