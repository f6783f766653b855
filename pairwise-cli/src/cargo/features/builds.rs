//! Builds a package under each of its sets, and isolates the failures.

use std::collections::{BTreeMap, BTreeSet};

use pairwise_core::internal::Wording;
use pairwise_core::{ConfirmedCause, Findings, Isolation, Row, Symptom};

use super::advice::Adviser;
use super::causes::Causes;
use super::commands::Commands;
use super::platform::Platforms;
use super::predicate::ON;
use super::sets::Sets;
use super::transcript;
use crate::children::{Children, Ending, shell_line};
use crate::message::{self, Failure};
use crate::signals::interruption;
use crate::symptom;
use crate::wording::count;

/// What the builds of all packages share.
pub struct Tally {
    children: Children,
    /// The heading and place of each warning that has been shown.
    warnings: BTreeSet<Vec<String>>,
    /// How many tests began, if a harness said so.
    pub tests: Option<usize>,
    /// Whether cargo built any set.
    pub has_built: bool,
    /// The exit code of the first failure, or 0.
    pub code: u8,
}

impl Tally {
    pub fn new() -> Self {
        let children = Children::new(1, None).keeping_all_output();
        Self { children, warnings: BTreeSet::new(), tests: None, has_built: false, code: 0 }
    }

    fn note_passed(&mut self, output: &str) {
        self.tests = self.tests.into_iter().chain(transcript::tests(output)).reduce(|a, b| a + b);
        for lines in transcript::diagnostics(output, "warning") {
            let is_count = lines.len() == 1 && lines[0].contains(") generated ");
            let is_of_empty_set = lines[0].contains("no tests to run");
            if !is_count
                && !is_of_empty_set
                && self.warnings.insert(lines.iter().take(2).cloned().collect())
            {
                message::say(&(lines.join("\n") + "\n"));
            }
        }
    }
}

enum Outcome {
    Passed,
    Failed(Symptom),
    /// The command passed, but cargo did not build this set, for the reason given.
    NotBuilt(String),
}

pub struct Builds<'a> {
    name: &'a str,
    sets: &'a Sets,
    commands: &'a Commands<'a>,
    platforms: &'a Platforms,
    tally: &'a mut Tally,
    built: BTreeSet<Row>,
    /// The last failure of each set that has one.
    failures: BTreeMap<Row, Failed>,
}

struct Failed {
    /// The command, as the user would type it.
    line: String,
    ending: Ending,
    /// That of its [`Symptom`].
    place: String,
}

impl<'a> Builds<'a> {
    pub fn new(
        sets: &'a Sets,
        commands: &'a Commands<'a>,
        platforms: &'a Platforms,
        tally: &'a mut Tally,
    ) -> Self {
        let (name, built, failures) = (&commands.package.name, BTreeSet::new(), BTreeMap::new());
        Self { name, sets, commands, platforms, tally, built, failures }
    }

    /// Returns the report.
    pub fn run(&mut self, budget: usize) -> Result<String, Failure> {
        let Self { name, sets, .. } = *self;
        let causes = Causes::new(sets);
        let mut isolation = Isolation::new(&causes.model, budget);
        let (mut results, mut skipped) = (Vec::new(), 0);
        for (index, set) in sets.sets.iter().enumerate() {
            let Some(outcome) = self.build(set)? else { break };
            let place = format!("{}/{}", index + 1, sets.sets.len());
            let (verdict, note) = match &outcome {
                Outcome::Passed => ("ok", String::new()),
                Outcome::Failed(_) => ("FAILED", String::new()),
                Outcome::NotBuilt(reason) => ("--", format!("    ({reason})")),
            };
            message::say(&format!("{place:>7} {verdict:<6} {name} {}{note}", self.listed(set)));
            match outcome {
                Outcome::Passed => results.push((set, Ok(()))),
                Outcome::Failed(symptom) => results.push((set, Err(symptom))),
                Outcome::NotBuilt(_) => skipped += 1,
            }
        }
        // The search starts from the first failure, and a set of few features has the fewest faults.
        results.sort_by_cached_key(|(set, _)| (sets.graph.request(set).len(), *set));
        for (set, result) in results {
            isolation.record_result(&causes.row(set), result);
        }
        if self.failures.is_empty() {
            let rest = if skipped > 0 {
                format!(", and cargo did not build {skipped}")
            } else {
                String::new()
            };
            return Ok(format!("{name}: {} passed{rest}", count(isolation.findings().rows, "set")));
        }
        if sets.graph.names.is_empty() {
            self.show_failure(&Row::new());
            return Ok(format!("{name}: failed, and has no features"));
        }
        message::say("building more sets to find the cause");
        while interruption().is_none()
            && let Some(set) = self.next_set(&mut isolation, &causes)
            && let Some(outcome) = self.build(&set)?
        {
            let result = if let Outcome::Failed(symptom) = outcome { Err(symptom) } else { Ok(()) };
            isolation.record_result(&causes.row(&set), result);
        }
        Ok(self.report(&isolation.findings(), &causes))
    }

    /// A probe, or last a cause's smallest set, so that the command in the report has been seen to fail.
    fn next_set(&self, isolation: &mut Isolation<'_>, causes: &Causes) -> Option<Row> {
        isolation.probes(1).pop().map(|probe| causes.set(&probe)).or_else(|| {
            let found = isolation.findings().causes;
            found.iter().map(|cause| causes.smallest(cause)).find(|set| !self.built.contains(set))
        })
    }

    /// It has no result after an interruption.
    fn build(&mut self, set: &Row) -> Result<Option<Outcome>, Failure> {
        let Self { commands, sets, .. } = *self;
        self.built.insert(set.clone());
        let features = sets.graph.request(set);
        let command = commands.main(&features, true)?;
        let Some(mut ending) = self.tally.children.run_one(command)? else { return Ok(None) };
        let built = if commands.cargo.invocation.can_report() {
            transcript::take_artifacts(&mut ending.output, commands.package)
        } else if ending.has_passed() {
            vec![commands.resolved(&features)?]
        } else {
            Vec::new()
        };
        if let Err(symptom) = self.judge(set, line_of(&commands.main(&features, false)?), ending) {
            return Ok(Some(Outcome::Failed(symptom)));
        }
        if let Some(command) = commands.bare(&features)? {
            let line = line_of(&command);
            let Some(ending) = self.tally.children.run_one(command)? else { return Ok(None) };
            if let Err(symptom) = self.judge(set, line, ending) {
                return Ok(Some(Outcome::Failed(symptom)));
            }
        }
        let on = sets.graph.names.iter().zip(set).filter(|(_, value)| **value == ON);
        let wanted = BTreeSet::from_iter(on.map(|(name, _)| name.clone()));
        // A build script or a macro may need a second copy, with other features.
        Ok(Some(match built.last() {
            _ if built.contains(&wanted) => {
                self.tally.has_built = true;
                Outcome::Passed
            }
            Some(other) => {
                let names = Vec::from_iter(other.iter().cloned()).join(",");
                Outcome::NotBuilt(format!("cargo built [{names}] instead"))
            }
            None => Outcome::NotBuilt("it has no target to build".to_owned()),
        }))
    }

    fn judge(&mut self, set: &Row, line: String, ending: Ending) -> Result<(), Symptom> {
        let result = symptom::of_command(&ending);
        match &result {
            Ok(()) => self.tally.note_passed(&ending.output),
            Err(symptom) => {
                self.tally.code =
                    if self.tally.code == 0 { ending.code() } else { self.tally.code };
                self.failures
                    .insert(set.clone(), Failed { line, ending, place: symptom.place.clone() });
            }
        }
        result
    }

    /// `[fs,rt]`.
    fn listed(&self, set: &[usize]) -> String {
        format!("[{}]", self.sets.graph.request(set).join(","))
    }

    fn show_failure(&self, set: &Row) {
        if let Some(Failed { line, ending, .. }) = self.failures.get(set) {
            message::say(&format!("\nfailed: {line} ({})\n{}", ending.reason(), ending.output));
        }
    }

    /// The set to show for a cause: its smallest, unless that meets another cause's failure first.
    fn example(&self, cause: &ConfirmedCause, findings: &Findings, causes: &Causes) -> Row {
        let place = |set: &Row| self.failures.get(set).map(|failed| &failed.place);
        let (smallest, found) = (causes.smallest(cause), causes.set(&cause.row));
        let is_taken =
            findings.causes.iter().any(|it| place(&causes.set(&it.row)) == place(&smallest));
        let is_apt = place(&smallest) == place(&found) || place(&smallest).is_some() && !is_taken;
        if is_apt { smallest } else { found }
    }

    fn advice(&self, cause: &ConfirmedCause, set: &Row, causes: &Causes) -> Option<String> {
        let Self { commands, platforms, sets, .. } = *self;
        let (failed, terms) =
            (self.failures.get(set)?, causes.terms(&cause.terms, &causes.set(&cause.row)));
        let adviser = Adviser { commands, platforms, names: &sets.graph.names };
        let mut lines = adviser.lines(&terms, &sets.graph.request(set), &failed.ending.output);
        lines.push(format!("to reproduce:  {}", failed.line));
        Some(lines.join("\n"))
    }

    /// Shows cargo's output once for each cause, and once for each other way in which a set failed.
    fn report(&self, findings: &Findings, causes: &Causes) -> String {
        findings
            .causes
            .iter()
            .for_each(|cause| self.show_failure(&self.example(cause, findings, causes)));
        let mut places = BTreeSet::new();
        for set in findings.flaky.iter().chain(&findings.unexplained).map(|row| causes.set(row)) {
            if places.insert(self.failures.get(&set).map(|failed| &failed.place)) {
                self.show_failure(&set);
            }
        }
        let wording = Wording {
            name: self.name,
            noun: "set",
            row: &|row| self.listed(&causes.set(row)),
            terms: &|terms, row| causes.in_features(terms, &causes.set(row)),
            advice: &|cause| self.advice(cause, &self.example(cause, findings, causes), causes),
        };
        let unexplained = findings.unexplained.iter().map(|row| causes.set(row));
        let smallest = unexplained.min_by_key(|set| set.iter().sum::<usize>());
        match smallest.and_then(|set| self.failures.get(&set)) {
            Some(failed) => {
                format!("{}\n  to reproduce:  {}", wording.report(findings), failed.line)
            }
            None => wording.report(findings),
        }
    }
}

/// A command as the user would type it.
fn line_of(command: &std::process::Command) -> String {
    shell_line(std::process::Command::new("cargo").args(command.get_args()))
}
