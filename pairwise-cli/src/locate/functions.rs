//! Turns the tests of each `#[pairwise]` function back into rows. docs/attribute.md gives the form
//! of their names, and of the values that they print.

use std::collections::{BTreeMap, HashMap, HashSet};

use pairwise_core::{Model, Parameter, Row};

use super::transcript::{Binary, Test, Transcript};

type Printed = [(String, String)];

/// The tests of one module in one binary, which look like rows.
pub struct Function<'t> {
    pub binary: &'t Binary,
    pub path: &'t str,
    pub cases: Vec<Case<'t>>,
}

pub struct Case<'t> {
    pub test: Test,
    pub should_panic: bool,
    is_invalid: bool,
    /// One for each parameter, unless the name was shortened.
    segments: Option<Vec<&'t str>>,
    printed: Option<&'t Printed>,
}

/// A function's parameters, with the values that were seen.
pub struct Table {
    pub model: Model,
    /// For each case, its row if it could be read.
    pub rows: Vec<Option<Row>>,
}

pub fn functions(transcript: &Transcript) -> Vec<Function<'_>> {
    let mut modules: BTreeMap<(&Binary, &str), Vec<Case>> = BTreeMap::new();
    for ((binary, full_name), &test) in &transcript.tests {
        // The macro's own tasks, such as `_show`, are not rows.
        let parts = full_name.rsplit_once("::").filter(|(_, name)| !name.starts_with('_'));
        let Some((path, name)) = parts else { continue };
        let function = path.rsplit("::").next().unwrap_or(path);
        let printed = transcript.values.get(&(binary.clone(), format!("{function}::{name}")));
        let case = Case::new(name, test, printed.map(Vec::as_slice));
        modules.entry((binary, path)).or_default().push(case);
    }
    let all = modules.into_iter().map(|((binary, path), cases)| Function { binary, path, cases });
    all.filter(Function::looks_generated).collect()
}

impl<'t> Case<'t> {
    fn new(mut name: &'t str, test: Test, printed: Option<&'t Printed>) -> Self {
        let mut has_mark = |mark| name.strip_suffix(mark).map(|rest| name = rest).is_some();
        let (should_panic, is_invalid) = (has_mark("__panics"), has_mark("__invalid"));
        let segments = (!name.contains("___")).then(|| name.split("__").collect());
        Self { test, should_panic, is_invalid, segments, printed }
    }

    /// The first word of each segment, which the rows of a function share.
    fn shape(&self) -> Option<Vec<Option<&'t str>>> {
        let first_word = |segment: &&'t str| Some(segment.split_once('_')?.0);
        Some(self.segments.as_ref()?.iter().map(first_word).collect())
    }
}

impl Function<'_> {
    /// Where no output is shown, only the names can tell.
    fn looks_generated(&self) -> bool {
        let is_row_like = |case: &Case| {
            case.shape().is_none_or(|words| words.len() > 1 && words.iter().all(Option::is_some))
        };
        self.cases.iter().any(|case| case.printed.is_some())
            || self.cases.len() > 1 && self.cases.iter().all(is_row_like) && self.has_one_shape()
    }

    fn has_one_shape(&self) -> bool {
        self.cases.iter().filter_map(Case::shape).collect::<HashSet<_>>().len() <= 1
    }

    /// `None` if the rows do not all have the same parameters.
    pub fn table(&self) -> Option<Table> {
        if !self.has_one_shape() {
            return None;
        }
        let cells = self.printed_cells().unwrap_or_else(|| self.named_cells());
        let width = cells.iter().flatten().next().map_or(0, Vec::len);
        let mut rows: Vec<Option<Row>> =
            cells.iter().map(|cells| cells.as_ref().map(|_| Vec::new())).collect();
        let parameters = (0..width).map(|column| self.parameter(column, &cells, &mut rows));
        Some(Table { model: Model { parameters: parameters.collect(), ..Model::new() }, rows })
    }

    fn named_cells(&self) -> Vec<Option<Vec<&str>>> {
        self.cases.iter().map(|case| case.segments.clone()).collect()
    }

    /// What the rows printed, if some name was shortened and every row printed its values. The two
    /// are never mixed, as a value known only by one could not be matched with the other.
    fn printed_cells(&self) -> Option<Vec<Option<Vec<&str>>>> {
        self.cases.iter().find(|case| case.segments.is_none())?;
        let all: Vec<&Printed> =
            self.cases.iter().map(|case| case.printed).collect::<Option<_>>()?;
        // A test's own output may go on with lines of the same form.
        let width = match self.cases.iter().find_map(|case| case.segments.as_ref()) {
            Some(segments) => segments.len(),
            None => all.iter().map(|printed| printed.len()).min()?,
        };
        let names = |printed: &'_ Printed| {
            Some(printed.get(..width)?.iter().map(|line| line.0.clone()).collect::<Vec<_>>())
        };
        let first = names(all[0])?;
        all.iter().all(|printed| names(printed).as_ref() == Some(&first)).then(|| {
            let rows = all.iter().map(|printed| printed[..width].iter().map(|line| &*line.1));
            rows.map(|cells| Some(cells.collect())).collect()
        })
    }

    /// Reads one column, and adds its value to each of the rows.
    fn parameter(
        &self,
        column: usize,
        cells: &[Option<Vec<&str>>],
        rows: &mut [Option<Row>],
    ) -> Parameter {
        let (mut indices, mut seen) = (HashMap::new(), Vec::new());
        let mut name = None;
        for ((case, cells), row) in self.cases.iter().zip(cells).zip(rows) {
            let (Some(cells), Some(row)) = (cells, row) else { continue };
            let index = *indices.entry(cells[column]).or_insert_with(|| {
                seen.push(Seen { cell: cells[column], printed: None, is_invalid: true });
                seen.len() - 1
            });
            row.push(index);
            seen[index].is_invalid &= case.is_invalid;
            if let Some((parameter, value)) = case.printed.and_then(|printed| printed.get(column)) {
                (name, seen[index].printed) = (Some(&**parameter), Some(&**value));
            }
        }
        let prefix = shared_words(seen.iter().map(|value| value.cell));
        let mut parameter = Parameter::new(name.unwrap_or(prefix), labels(&seen, prefix));
        for (value, seen) in parameter.values.iter_mut().zip(&seen) {
            value.is_invalid = seen.is_invalid;
        }
        parameter
    }
}

struct Seen<'t> {
    cell: &'t str,
    printed: Option<&'t str>,
    /// A name says only that its row holds an invalid value: it is the one in no other kind of row.
    is_invalid: bool,
}

/// The words that all the segments begin with, leaving each at least one.
fn shared_words<'t>(segments: impl Iterator<Item = &'t str> + Clone) -> &'t str {
    let first = segments.clone().next().unwrap_or_default();
    let ends = first.rmatch_indices('_').map(|(end, _)| end);
    let shared =
        ends.into_iter().find(|&end| segments.clone().all(|s| s.starts_with(&first[..=end])));
    &first[..shared.unwrap_or(0)]
}

/// Each value's label or variant where that is enough, and else the value as it was written.
fn labels(seen: &[Seen], prefix: &str) -> Vec<String> {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    seen.iter()
        .filter_map(|value| value.printed)
        .for_each(|v| *uses.entry(short(v)).or_default() += 1);
    let label = |value: &Seen| match value.printed {
        Some(printed) if uses[short(printed)] == 1 => short(printed).to_owned(),
        Some(printed) => printed.to_owned(),
        None => value.cell[prefix.len()..].trim_start_matches('_').to_owned(),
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
