//! Turns the tests of a function back into a model and its rows.
//!
//! A test's name shows each of its values, unless it was shortened. A row also prints its values,
//! but a runner shows that only if it fails. So a cell may be known by either, or by neither.

use std::collections::HashMap;

use pairwise_core::{Choice, Model, Parameter, Row, Value, ValueSet};

use super::columns::{self, Column, Seen};
use super::functions::{Case, Function};

pub struct Recovered {
    /// The function's parameters, with the values that were seen.
    pub model: Model,
    /// For each case, its row. A failing case has none unless all its values are known.
    pub rows: Vec<Option<Row>>,
    /// For each parameter, for each value, which of a cell's two forms are known for it.
    known: Vec<Vec<Known>>,
}

#[derive(Clone, Copy)]
struct Known {
    by_segment: bool,
    by_print: bool,
}

impl Recovered {
    pub fn new<'t>(function: &Function<'t>) -> Self {
        let cases = &function.cases;
        if let Some(columns) = columns::with_gaps(cases) {
            let is_readable =
                |case: &Case| !case.is_shortened || !case.test.failed || case.printed.is_some();
            let rows = cases.iter().map(|case| is_readable(case).then(Row::new)).collect();
            let mut recovered = Self { model: Model::new(), rows, known: Vec::new() };
            for Column { name, cells } in columns {
                recovered.add_column(name, cells, cases);
            }
            recovered.add_added(cases);
            return recovered;
        }
        let whole = cases.iter().find(|case| !case.is_shortened).map(|case| case.segments.len());
        // A test's own output may go on with lines of the same form as its values.
        let printed = || cases.iter().filter_map(|case| Some(case.printed?.len())).min();
        let width = whole.or_else(printed).unwrap_or(0);
        let is_readable = |case: &Case| {
            let is_printed = case.printed.is_some_and(|printed| printed.len() >= width);
            width > 0 && (!case.is_shortened || !case.test.failed || is_printed)
        };
        let rows = cases.iter().map(|case| is_readable(case).then(Row::new)).collect();
        let mut recovered = Self { model: Model::new(), rows, known: Vec::new() };
        for column in 0..width {
            let name = cases.iter().find_map(|case| case.printed?.get(column));
            let cell = |case: &Case<'t>| Seen {
                segment: case.segments.get(column).copied(),
                printed: case.printed.and_then(|printed| Some(&*printed.get(column)?.1)),
            };
            recovered.add_column(
                name.map(|line| &*line.0),
                cases.iter().map(cell).collect(),
                cases,
            );
        }
        recovered.add_added(cases);
        recovered
    }

    /// A column for each level that another macro added below the rows.
    fn add_added(&mut self, cases: &[Case]) {
        for level in 0..cases.first().map_or(0, |case| case.added.len()) {
            let cells =
                cases.iter().map(|case| Seen { segment: Some(case.added[level]), printed: None });
            self.add_column(None, cells.collect(), cases);
        }
    }

    /// Whether a row holds some terms, or may hold them for all that the input shows.
    pub fn may_hold(&self, row: &Row, terms: &[ValueSet]) -> bool {
        terms.iter().all(|term| {
            let known = &self.known[term.parameter];
            let held = known[row[term.parameter]];
            let can_compare = |other: Known| {
                held.by_segment && other.by_segment || held.by_print && other.by_print
            };
            term.holds(row) || term.values.iter().any(|&value| !can_compare(known[value]))
        })
    }

    /// Whether a row has a value that is invalid, and not just the mark of an invalid row.
    pub fn has_invalid_value(&self, row: &Row) -> bool {
        self.model
            .parameters
            .iter()
            .zip(row)
            .any(|(parameter, &value)| parameter.values[value].is_invalid)
    }

    fn add_column(&mut self, name: Option<&str>, cells: Vec<Seen>, cases: &[Case]) {
        let both = || cells.iter().filter_map(|cell| cell.segment.zip(cell.printed));
        let prints: HashMap<&str, &str> = both().collect();
        let segments: HashMap<&str, &str> = both().map(|(segment, text)| (text, segment)).collect();
        let (mut indices, mut seen, mut is_invalid) = (HashMap::new(), Vec::new(), Vec::new());
        for ((cell, case), row) in cells.iter().zip(cases).zip(&mut self.rows) {
            let Some(row) = row else { continue };
            let segment = cell.segment.or_else(|| segments.get(cell.printed?).copied());
            let printed = segment.map_or(cell.printed, |segment| prints.get(segment).copied());
            let value = Seen { segment, printed };
            let index = *indices.entry(value).or_insert_with(|| {
                seen.push(value);
                is_invalid.push(value != Seen::default());
                seen.len() - 1
            });
            row.push(index);
            // A name says only that its row holds an invalid value: the one in no other kind of row.
            is_invalid[index] &= case.is_invalid;
        }
        let absent = seen.iter().position(|value| *value == Seen::ABSENT);
        if let Some(absent) = absent {
            seen.remove(absent);
            is_invalid.remove(absent);
            for value in self.rows.iter_mut().flatten().filter_map(|row| row.last_mut()) {
                *value = if *value == absent {
                    seen.len()
                } else {
                    *value - usize::from(*value > absent)
                };
            }
        }
        let prefix = shared_words(seen.iter().filter_map(|value| value.segment));
        let mut parameter = Parameter::new(name.unwrap_or(prefix), labels(&seen, prefix));
        parameter.values.iter_mut().zip(is_invalid).for_each(|(value, is)| value.is_invalid = is);
        match absent.and_then(|_| self.variant(&seen)) {
            Some(variant) => {
                _ = self.model.add_conditional_parameter(parameter.name, parameter.values, variant)
            }
            None => {
                let mut lacking = Value::from("n/a");
                lacking.is_absent = true;
                parameter.values.extend(absent.map(|_| lacking));
                self.model.parameters.push(parameter);
            }
        }
        seen.extend(absent.map(|_| Seen::ABSENT));
        let known = |value: &Seen| Known {
            by_segment: value.segment.is_some(),
            by_print: value.printed.is_some(),
        };
        self.known.push(seen.iter().map(known).collect());
    }

    /// The nearest earlier value that is in just the rows that have the last column, whose values
    /// are `seen` and then the absent one.
    fn variant(&self, seen: &[Seen]) -> Option<Choice> {
        let column = self.model.parameters.len();
        let is_known = |row: &&Row| seen.get(row[column]) != Some(&Seen::default());
        let rows = self.rows.iter().flatten().filter(is_known);
        let applies = |row: &Row| row[column] < seen.len();
        let example = rows.clone().find(|row| applies(row))?;
        let decides = |&parent: &usize| {
            rows.clone().all(|row| applies(row) == (row[parent] == example[parent]))
        };
        (0..column).rev().find(decides).map(|parent| (parent, example[parent]))
    }
}

/// The words that all the segments begin with, leaving each at least one.
fn shared_words<'t>(segments: impl Iterator<Item = &'t str> + Clone) -> &'t str {
    let first = segments.clone().next().unwrap_or_default();
    let mut ends = first.rmatch_indices('_').map(|(end, _)| end);
    let shared = ends.find(|&end| segments.clone().all(|s| s.starts_with(&first[..=end])));
    &first[..shared.unwrap_or(0)]
}

/// Each value's label or variant where that is enough, and else the value as it was written.
fn labels(seen: &[Seen], prefix: &str) -> Vec<String> {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    let printed = seen.iter().filter_map(|value| value.printed);
    printed.for_each(|text| *uses.entry(short(text)).or_default() += 1);
    let label = |value: &Seen| match (value.printed, value.segment) {
        (Some(printed), _) if uses[short(printed)] == 1 => short(printed).to_owned(),
        (Some(printed), _) => printed.to_owned(),
        (None, Some(segment)) => segment[prefix.len()..].trim_start_matches('_').to_owned(),
        (None, None) => "?".to_owned(),
    };
    seen.iter().map(label).collect()
}

/// `big` for `big = vec![0; 99]`, and `Safari` for `Browser::Safari` but not `MAX` for `u8::MAX`.
fn short(printed: &str) -> &str {
    let is_word = |text: &str| text.chars().all(|c| c.is_alphanumeric() || c == '_');
    let path: Vec<&str> = printed.split("::").collect();
    match (printed.split_once(" = "), &*path) {
        (Some((label, _)), _) if is_word(label) => label,
        (_, [.., owner, last])
            if path.iter().all(|word| is_word(word)) && owner.starts_with(char::is_uppercase) =>
        {
            last
        }
        _ => printed,
    }
}
