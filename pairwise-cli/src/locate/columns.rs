//! Lines up the cells of rows that lack some parameters, as those without a variant lack its fields.
//!
//! A name does not show where a parameter's words end and its value's begin. So a segment's *stem*,
//! its fewest first words that no earlier segment of the row begins with, stands for its parameter.
//! Where some row prints the parameter, the stem is all its words.

use std::collections::{BTreeSet, HashMap};

use pairwise_core::internal::names::snake_case;

use super::functions::Case;

/// A value, as a segment of a name and as a row prints it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Seen<'t> {
    pub segment: Option<&'t str>,
    pub printed: Option<&'t str>,
}

impl Seen<'_> {
    /// The row is known not to have the parameter.
    pub const ABSENT: Self = Self { segment: Some(""), printed: Some("") };
}

pub struct Column<'t> {
    /// The parameter, if the rows that print it agree on that.
    pub name: Option<&'t str>,
    /// One for each case.
    pub cells: Vec<Seen<'t>>,
}

/// The columns, or `None` if no row is known to lack one, so that their positions tell.
pub fn with_gaps<'t>(cases: &[Case<'t>]) -> Option<Vec<Column<'t>>> {
    let lines = cases.iter().flat_map(|case| case.printed.unwrap_or_default());
    let known = BTreeSet::from_iter(lines.map(|(name, _)| snake_case(name) + "_"));
    let stems: Vec<Vec<&str>> =
        cases.iter().map(|case| stems(&case.segments, &known)).collect::<Option<_>>()?;
    let (mut stem_of, mut name_of) = (HashMap::new(), HashMap::new());
    for (case, stems) in cases.iter().zip(&stems) {
        for ((name, _), &stem) in case.printed.unwrap_or_default().iter().zip(stems) {
            stem_of.insert(name.as_str(), stem);
            let known = name_of.entry(stem).or_insert(Some(name.as_str()));
            *known = known.filter(|known| known == name);
        }
    }
    let (mut order, mut rows) = (Vec::new(), Vec::new());
    for (case, mut stems) in cases.iter().zip(stems) {
        let printed = case.printed.unwrap_or_default();
        for (name, _) in printed.iter().skip(stems.len()).filter(|_| case.is_shortened) {
            let stem = stem_of.get(name.as_str()).copied().unwrap_or(name);
            name_of.entry(stem).or_insert(Some(name));
            stems.push(stem);
        }
        let (mut next, mut row) = (0, HashMap::new());
        for (at, stem) in stems.into_iter().enumerate() {
            next = 1 + order.iter().position(|&other| other == stem).unwrap_or_else(|| {
                order.insert(next, stem);
                next
            });
            let printed = printed.get(at).map(|(_, value)| value.as_str());
            row.insert(stem, Seen { segment: case.segments.get(at).copied(), printed });
        }
        let is_whole = !case.is_shortened || case.printed.is_some();
        rows.push((row, if is_whole { Seen::ABSENT } else { Seen::default() }));
    }
    let column = |stem| Column {
        name: name_of.get(stem).copied().flatten(),
        cells: rows.iter().map(|(row, lacking)| *row.get(stem).unwrap_or(lacking)).collect(),
    };
    let columns = Vec::from_iter(order.into_iter().map(column));
    columns.iter().any(|column| column.cells.contains(&Seen::ABSENT)).then_some(columns)
}

/// `None` if some stem leaves no word for a value, as the names then do not tell.
fn stems<'t>(segments: &[&'t str], known: &BTreeSet<String>) -> Option<Vec<&'t str>> {
    let stem = |(at, segment): (usize, &&'t str)| {
        let mut starts = segment.match_indices('_').map(|(end, _)| &segment[..=end]);
        let shortest =
            starts.find(|start| !segments[..at].iter().any(|earlier| earlier.starts_with(start)));
        starts.rfind(|&start| known.contains(start)).or(shortest)
    };
    segments.iter().enumerate().map(stem).collect()
}
