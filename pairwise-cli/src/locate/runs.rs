//! `pairwise locate` on the output of test runs.

use pairwise_core::{Diagnosis, Error, Row, Suspect, Verdict};

use super::functions::{Case, Function, functions};
use super::recovered::Recovered;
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
    let is_source_shared = |wanted: &String| {
        let has_it =
            |f: &&&Function| matches!(f.binary, Binary::Cargo { source, .. } if source == wanted);
        twins.iter().filter(has_it).count() > 1
    };
    let binary = match function.binary {
        _ if twins.len() == 1 => return function.path.clone(),
        Binary::Cargo { source, executable } if is_source_shared(source) => executable.clone(),
        Binary::Cargo { source: name, .. } | Binary::Nextest(name) => name.clone(),
        Binary::Unnamed(number) => format!("run {number}"),
    };
    format!("{} ({binary})", function.path)
}

struct Writer<'f> {
    lists_all: bool,
    paragraphs: Vec<String>,
    /// A function whose suspects need more rows, and the strength to suggest.
    narrow: Option<(&'f str, usize)>,
}

impl<'f> Writer<'f> {
    fn function(&mut self, function: &'f Function, title: &str) {
        if !function.has_one_shape() {
            let line = "its rows do not all have the same parameters; give runs of one version";
            return self.paragraphs.push(paragraph(title, vec![line.to_owned()]));
        }
        let recovered = Recovered::new(function);
        for question in Question::all_of(function) {
            let failed = function.cases.iter().filter(|case| question.has_failed(case)).count();
            let share = text::failed_share(failed, function.cases.len());
            let how = if question.should_panic { " to panic as expected" } else { "" };
            let when = if question.is_flaky { ", and passed another time" } else { "" };
            let lines = self.lines(function, &recovered, question);
            let lines = lines.unwrap_or_else(|error| vec![error.to_string()]);
            self.paragraphs.push(paragraph(&format!("{title}: {share}{how}{when}"), lines));
        }
    }

    fn lines(
        &mut self,
        function: &'f Function,
        recovered: &Recovered,
        question: Question,
    ) -> Result<Vec<String>, Error> {
        let (rows, verdicts) = question.evidence(function, recovered);
        let diagnosis = pairwise_core::locate(&recovered.model, &rows, &verdicts)?;
        if text::is_ambiguous(&diagnosis) {
            self.narrow.get_or_insert((&function.path, text::telling_strength(&diagnosis)));
        }
        let has_shortened = function.cases.iter().any(|case| case.is_shortened);
        let is_doubted = |suspect: &Suspect| {
            // A row that surely holds it passed only because an invalid value stopped it early.
            let is_unsure = |row: &Row| {
                recovered.may_hold(row, &suspect.terms)
                    && !suspect.terms.iter().all(|term| term.holds(row))
            };
            has_shortened && diagnosis.passing.iter().any(|&row| is_unsure(&rows[row]))
        };
        let mut lines = text::lines(&recovered.model, &diagnosis, self.lists_all, &is_doubted);
        lines.extend(shortened(recovered, &diagnosis, &is_doubted));
        Ok(lines)
    }
}

/// The note on shortened names, if they left anything unknown.
fn shortened(
    recovered: &Recovered,
    diagnosis: &Diagnosis,
    is_doubted: &dyn Fn(&Suspect) -> bool,
) -> Option<String> {
    let mut suspects =
        diagnosis.causes.iter().flat_map(|cause| &cause.suspects).chain(&diagnosis.others);
    let gap = match recovered.rows.iter().filter(|row| row.is_none()).count() {
        0 if !suspects.any(is_doubted) => return None,
        0 => "a shortened name hides some values of a passing row".to_owned(),
        rows => {
            clause(rows, "row", "has a shortened name, and is", "have shortened names, and are")
                + " left out"
        }
    };
    Some(format!("note: {gap}; to read every row,\n    {SHOW_OUTPUT}"))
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
            let cases = function.cases.iter().filter(|case| case.should_panic == should_panic);
            let is_flaky =
                cases.filter(|case| case.test.failed).map(|case| case.test.passed).min()?;
            Some(Self { should_panic, is_flaky })
        })
    }

    fn has_failed(self, case: &Case) -> bool {
        case.should_panic == self.should_panic
            && case.test.failed
            && case.test.passed == self.is_flaky
    }

    /// The rows that bear on these failures, each as often as it has a verdict.
    fn evidence(self, function: &Function, recovered: &Recovered) -> (Vec<Row>, Vec<Verdict>) {
        let cases = function.cases.iter().zip(&recovered.rows);
        let readable = cases.filter_map(|(case, row)| Some((case, row.as_ref()?)));
        // A row that stops early says nothing about those that go further.
        let stops = |case: &Case, row: &Row| {
            [
                case.should_panic,
                case.returns_early,
                case.is_invalid && !recovered.has_invalid_value(row),
            ]
        };
        let failing = readable.clone().filter(|(case, _)| self.has_failed(case));
        let all_stop = failing.fold([true; 3], |all, (case, row)| {
            let ways = stops(case, row);
            [0, 1, 2].map(|way| all[way] && ways[way])
        });
        let verdicts = |case: &Case, row: &Row| -> &[Verdict] {
            let goes_as_far =
                stops(case, row).iter().zip(all_stop).all(|(&does_stop, all)| !does_stop || all);
            match (case.test.failed, case.should_panic == self.should_panic) {
                _ if self.has_failed(case) => &[Verdict::Failed],
                (true, true) => &[Verdict::Passed, Verdict::Failed],
                (false, _) if goes_as_far => &[Verdict::Passed],
                _ => &[],
            }
        };
        let runs = |(case, row): (&Case, &Row)| {
            Vec::from_iter(verdicts(case, row).iter().map(|&verdict| (row.clone(), verdict)))
        };
        readable.flat_map(runs).unzip()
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
        (
            transcript.hides_failures && failed > 0,
            "note: the output does not name every failing test".to_owned(),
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
