//! Finds the tests of each `#[pairwise]` function among all that ran. docs/attribute.md gives the
//! form of their names, and of the values that they print.

use std::collections::{BTreeMap, HashSet};

use super::transcript::{Binary, Test, Transcript};

/// The parameters and values that a row printed.
pub type Printed = [(String, String)];

/// The tests of one module in one binary, which look like rows.
pub struct Function<'t> {
    pub binary: &'t Binary,
    pub path: String,
    pub cases: Vec<Case<'t>>,
}

/// A test that is a row.
pub struct Case<'t> {
    pub test: Test,
    pub should_panic: bool,
    /// Whether it leaves at a guard at the top of the body.
    pub returns_early: bool,
    pub is_invalid: bool,
    /// The part of its name for each parameter, such as `os_linux`. A shortened name has only the
    /// first few.
    pub segments: Vec<&'t str>,
    pub is_shortened: bool,
    /// What another macro added below the row, such as rstest's `case_1`.
    pub added: Vec<&'t str>,
    pub printed: Option<&'t Printed>,
}

pub fn functions(transcript: &Transcript) -> Vec<Function<'_>> {
    let announced: HashSet<(&Binary, &str)> = (transcript.values.keys())
        .filter_map(|(binary, name)| Some((binary, name.split_once("::")?.0)))
        .collect();
    let mut modules: BTreeMap<(&Binary, String), Vec<Case>> = BTreeMap::new();
    for ((binary, full_name), &test) in &transcript.tests {
        let parts: Vec<&str> = full_name.split("::").collect();
        let is_row = |&at: &usize| {
            let is_last_or_above_a_case = parts[at + 1..].iter().all(|part| is_added(part));
            is_last_or_above_a_case
                && (announced.contains(&(binary, parts[at - 1])) || parts[at].contains("__"))
        };
        let at = (1..parts.len()).find(is_row).unwrap_or(parts.len() - 1);
        // The macro's own tasks, such as `_show`, are not rows.
        if at == 0 || parts[at].starts_with('_') {
            continue;
        }
        let printed = transcript.values.get(&(binary.clone(), parts[at - 1..=at].join("::")));
        let case = Case::new(parts[at], &parts[at + 1..], test, printed.map(Vec::as_slice));
        modules.entry((binary, parts[..at].join("::"))).or_default().push(case);
    }
    let all = modules.into_iter().map(|((binary, path), cases)| Function { binary, path, cases });
    all.filter(Function::looks_generated).collect()
}

/// Whether a name has the form of rstest's, which numbers its cases and values: `case_1`, `x_02_a`.
fn is_added(name: &str) -> bool {
    let is_number = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_digit());
    name.split("__").next().is_some_and(|first| first.split('_').skip(1).any(is_number))
}

impl<'t> Case<'t> {
    fn new(mut name: &'t str, added: &[&'t str], test: Test, printed: Option<&'t Printed>) -> Self {
        let mut has_mark = |mark| name.strip_suffix(mark).map(|rest| name = rest).is_some();
        let [returns_early, should_panic, is_invalid] =
            ["__returns", "__panics", "__invalid"].map(&mut has_mark);
        let start = name.split_once("___").map(|(start, _digest)| start);
        let mut segments: Vec<&str> = start.unwrap_or(name).split("__").collect();
        // Shortening may have cut the last one anywhere.
        let is_shortened = start.is_some() && segments.pop().is_some();
        let added = added.to_vec();
        Self {
            test,
            should_panic,
            returns_early,
            is_invalid,
            segments,
            is_shortened,
            added,
            printed,
        }
    }

    /// The first word of each segment, which the rows of a function share. The fields of one argument
    /// count once, as a variant's are in only some rows.
    fn shape(&self) -> Vec<Option<&'t str>> {
        let mut shape = Vec::from_iter(self.segments.iter().map(|it| Some(it.split_once('_')?.0)));
        shape.dedup();
        shape
    }
}

impl Function<'_> {
    /// Where no output is shown, only the names can tell.
    fn looks_generated(&self) -> bool {
        let is_row_like = |case: &Case| {
            case.is_shortened || case.segments.len() > 1 && !case.shape().contains(&None)
        };
        self.cases.iter().any(|case| case.printed.is_some())
            || self.cases.len() > 1 && self.cases.iter().all(is_row_like) && self.has_one_shape()
    }

    /// Whether the rows all have the same parameters, as far as their names show.
    pub fn has_one_shape(&self) -> bool {
        let Some(longest) = self.cases.iter().max_by_key(|case| case.segments.len()) else {
            return true;
        };
        let shape = longest.shape();
        self.cases.iter().all(|case| {
            case.added.len() == longest.added.len()
                && if case.is_shortened {
                    shape.starts_with(&case.shape())
                } else {
                    shape == case.shape()
                }
        })
    }
}
