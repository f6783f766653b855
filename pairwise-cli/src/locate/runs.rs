//! `pairwise locate` on the output of test runs.

use pairwise_core::{Diagnosis, Error, Verdict};

use super::functions::{Case, Function, Table, functions};
use super::transcript::{Binary, Transcript};
use super::{Conclusion, paragraph, text};
use crate::message::{Failure, Message};
use crate::wording::{clause, count};

const SHOW_OUTPUT: &str =
    "add `-- --show-output` to cargo test, or `--success-output final` to nextest";

pub fn conclude(transcript: &Transcript, lists_all: bool) -> Result<Conclusion, Failure> {
    let has_failed = transcript.has_failed
        || transcript.has_build_error
        || transcript.is_cut_short
        || transcript.tests.values().any(|test| test.failed && !test.passed);
    if transcript.tests.is_empty() && (transcript.has_build_error || !has_failed) {
        return Err(nothing_to_read(transcript).into());
    }
    let functions = functions(transcript);
    let mut writer = Writer { lists_all, paragraphs: Vec::new(), narrow: None };
    let mut has_unnamed_twins = false;
    for function in functions.iter().filter(|f| f.cases.iter().any(|case| case.test.failed)) {
        let twins: Vec<&Function> = functions.iter().filter(|f| f.path == function.path).collect();
        has_unnamed_twins |= twins.len() > 1 && matches!(function.binary, Binary::Unnamed(_));
        writer.function(function, &title(function, &twins));
    }
    let Writer { mut paragraphs, narrow, .. } = writer;
    let mut notes = gaps(transcript, &functions, !paragraphs.is_empty());
    if has_unnamed_twins {
        notes
            .push("note: runs that do not name their binary are kept apart; add `2>&1`".to_owned());
    }
    notes.extend(narrow.map(|(path, strength)| how_to_narrow(path, strength)));
    paragraphs.extend((!notes.is_empty()).then(|| notes.join("\n")));
    Ok(Conclusion { paragraphs, has_failed })
}

fn nothing_to_read(transcript: &Transcript) -> Message {
    if transcript.has_build_error {
        Message::new("the tests did not compile")
            .help("run them without `pairwise locate` to see why")
    } else if transcript.hides_passes {
        Message::new("the input names no test").help("run without `--quiet` or `--status-level`")
    } else {
        Message::new("the input has no test results").help(
            "run `cargo test 2>&1 | pairwise locate`, or the same with `cargo nextest run`; \
             for rows with a pass/fail column, add `--model MODEL`",
        )
    }
}

/// The function's path, and its binary if another has a function of that path.
fn title(function: &Function, twins: &[&Function]) -> String {
    let is_source_shared = |own: &String| {
        let has_it =
            |f: &&&Function| matches!(f.binary, Binary::Cargo { source, .. } if source == own);
        twins.iter().filter(has_it).count() > 1
    };
    let binary = match function.binary {
        _ if twins.len() == 1 => return function.path.to_owned(),
        Binary::Cargo { source, executable } if is_source_shared(source) => executable.clone(),
        Binary::Cargo { source: name, .. } | Binary::Nextest(name) => name.clone(),
        Binary::Unnamed(number) => format!("run {number}"),
    };
    format!("{} ({binary})", function.path)
}

struct Writer<'t> {
    lists_all: bool,
    paragraphs: Vec<String>,
    /// A function whose suspects need more rows, and the strength to suggest.
    narrow: Option<(&'t str, usize)>,
}

impl<'t> Writer<'t> {
    fn function(&mut self, function: &Function<'t>, title: &str) {
        let Some(table) = function.table() else {
            let line = "its rows do not all have the same parameters; give runs of one version";
            return self.paragraphs.push(paragraph(title, vec![line.to_owned()]));
        };
        for question in Question::all_of(function) {
            let failed = function.cases.iter().filter(|case| question.has_failed(case)).count();
            let tally = text::tally(failed, function.cases.len());
            let how = if question.should_panic { " to panic as expected" } else { "" };
            let when = if question.is_flaky { ", and passed another time" } else { "" };
            let mut lines = match question.diagnose(function, &table) {
                Ok(diagnosis) => self.lines(function, &table, &diagnosis),
                Err(error) => vec![error.to_string()],
            };
            lines.extend(shortened(&table));
            self.paragraphs.push(paragraph(&format!("{title}: {tally}{how}{when}"), lines));
        }
    }

    fn lines(&mut self, function: &Function<'t>, table: &Table, found: &Diagnosis) -> Vec<String> {
        if text::is_ambiguous(found) {
            self.narrow.get_or_insert((function.path, text::telling_strength(found)));
        }
        text::lines(&table.model, found, self.lists_all)
    }
}

fn shortened(table: &Table) -> Option<String> {
    let rows = table.rows.iter().filter(|row| row.is_none()).count();
    let left_out =
        clause(rows, "row", "has a shortened name, and is", "have shortened names, and are");
    (rows > 0).then(|| format!("note: {left_out} left out; to read every row,\n    {SHOW_OUTPUT}"))
}

/// Which failures to explain. Those of rows that should panic have causes of their own.
#[derive(Clone, Copy)]
struct Question {
    should_panic: bool,
    /// Whether each of them also passed. A fault that shows only sometimes is then the one to find.
    is_flaky: bool,
}

impl Question {
    fn all_of(function: &Function) -> impl Iterator<Item = Self> {
        [false, true].into_iter().filter_map(|should_panic| {
            let own = function.cases.iter().filter(|case| case.should_panic == should_panic);
            let is_flaky =
                own.filter(|case| case.test.failed).map(|case| case.test.passed).min()?;
            Some(Self { should_panic, is_flaky })
        })
    }

    fn has_failed(self, case: &Case) -> bool {
        case.should_panic == self.should_panic
            && case.test.failed
            && case.test.passed == self.is_flaky
    }

    fn verdicts(self, case: &Case) -> &'static [Verdict] {
        match (case.test.failed, case.should_panic == self.should_panic) {
            _ if self.has_failed(case) => &[Verdict::Failed],
            (true, true) => &[Verdict::Passed, Verdict::Failed],
            // A row that panics stops early, so it says nothing about those that should not.
            (false, is_alike) if is_alike || self.should_panic => &[Verdict::Passed],
            _ => &[],
        }
    }

    fn diagnose(self, function: &Function, table: &Table) -> Result<Diagnosis, Error> {
        let readable = function.cases.iter().zip(&table.rows).filter_map(|(case, row)| {
            let row = row.as_ref()?;
            Some(self.verdicts(case).iter().map(move |&verdict| (row.clone(), verdict)))
        });
        let (rows, verdicts): (Vec<_>, Vec<_>) = readable.flatten().unzip();
        pairwise_core::locate(&table.model, &rows, &verdicts)
    }
}

/// What else happened, and what the output left unsaid.
fn gaps(transcript: &Transcript, functions: &[Function], has_findings: bool) -> Vec<String> {
    let cases = functions.iter().flat_map(|function| &function.cases);
    let failed = transcript.tests.values().filter(|test| test.failed).count();
    let others = failed - cases.clone().filter(|case| case.test.failed).count();
    let rows = count(cases.count(), "row");
    let notes = [
        (
            !has_findings && functions.is_empty(),
            "found no rows of a `#[pairwise]` function".to_owned(),
        ),
        (
            !has_findings && !functions.is_empty(),
            format!("{rows} of {} passed", count(functions.len(), "function")),
        ),
        (others > 0, format!("note: {} failed", count(others, "other test"))),
        (
            transcript.has_failed && failed == 0 && !transcript.is_cut_short,
            "note: the run failed, and names no test for it".to_owned(),
        ),
        (transcript.has_build_error, "note: a build failed".to_owned()),
        (
            transcript.hides_passes,
            "note: the output does not name every passing test, so suspects may be innocent; \
             run without `--quiet`, `--nocapture` or `--status-level`"
                .to_owned(),
        ),
        (
            transcript.is_cut_short,
            "note: a run stopped early; `cargo nextest run --no-fail-fast` goes on past failures \
             and crashes"
                .to_owned(),
        ),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}

fn how_to_narrow(path: &str, strength: usize) -> String {
    format!(
        "help: more rows narrow the suspects; raise the strength, or join the runs of several seeds:\n  \
         PAIRWISE_STRENGTH={strength} cargo test {path} 2>&1 | pairwise locate\n  \
         for n in 1 2 3; do PAIRWISE_SEED=$n cargo test {path}; done 2>&1 | pairwise locate"
    )
}
