//! Builds a package under each of its sets, and isolates the failures.

use std::collections::{BTreeMap, BTreeSet};

use pairwise_core::internal::Wording;
use pairwise_core::{ConfirmedCause, Findings, Isolation, Row, Symptom};

use super::causes::Causes;
use super::commands::Commands;
use super::sets::Sets;
use crate::children::{Children, Ending, shell_line};
use crate::message::{self, Failure};
use crate::signals::interruption;
use crate::symptom;
use crate::wording::count;

const TABLE: &str = "[package.metadata.pairwise]";

pub struct Builds<'a> {
    name: &'a str,
    sets: &'a Sets,
    commands: Commands<'a>,
    children: &'a Children,
    built: BTreeSet<Row>,
    /// The last failure of each set that has one.
    failures: BTreeMap<Row, Failed>,
    /// The exit code of the first failure, or 0.
    pub code: u8,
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
        name: &'a str,
        sets: &'a Sets,
        commands: Commands<'a>,
        children: &'a Children,
    ) -> Self {
        Self {
            name,
            sets,
            commands,
            children,
            built: BTreeSet::new(),
            failures: BTreeMap::new(),
            code: 0,
        }
    }

    /// Returns the report.
    pub fn run(&mut self, budget: usize) -> Result<String, Failure> {
        let Self { name, sets, .. } = *self;
        let causes = Causes::new(sets);
        let mut isolation = Isolation::new(&causes.model, budget);
        for (index, set) in sets.sets.iter().enumerate() {
            let Some(result) = self.build(set)? else { break };
            let place = format!("{}/{}", index + 1, sets.sets.len());
            let verdict = if result.is_ok() { "ok" } else { "FAILED" };
            message::say(&format!("{place:>7} {verdict:<6} {name} {}", self.listed(set)));
            isolation.record_result(&causes.row(set), result);
        }
        if self.failures.is_empty() {
            return Ok(format!("{name}: {} passed", count(isolation.findings().rows, "set")));
        }
        if sets.graph.names.is_empty() {
            self.show_failure(&Row::new());
            return Ok(format!("{name}: failed, and has no features"));
        }
        message::say("building more sets to find the cause");
        while interruption().is_none()
            && let Some(set) = self.next_set(&mut isolation, &causes)
            && let Some(result) = self.build(&set)?
        {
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
    fn build(&mut self, set: &Row) -> Result<Option<Result<(), Symptom>>, Failure> {
        self.built.insert(set.clone());
        for command in self.commands.for_set(&self.sets.graph.request(set)) {
            let line = shell_line(std::process::Command::new("cargo").args(command.get_args()));
            let Some(ending) = self.children.run_one(command)? else { return Ok(None) };
            if let Err(symptom) = symptom::of_command(&ending) {
                self.code = if self.code == 0 { ending.code() } else { self.code };
                self.failures
                    .insert(set.clone(), Failed { line, ending, place: symptom.place.clone() });
                return Ok(Some(Err(symptom)));
            }
        }
        Ok(Some(Ok(())))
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

    fn advice(&self, set: &Row) -> Option<String> {
        let (failed, features) = (self.failures.get(set)?, self.sets.graph.request(set));
        let mut lines = Vec::new();
        if failed.ending.output.contains("compile_error!") {
            lines.push(format!("if that is meant:  add a rule to {TABLE}"));
        } else if !features.is_empty() {
            lines.push(format!("to keep testing it:  include = [{features:?}]    (in {TABLE})"));
        }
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
            advice: &|cause| self.advice(&self.example(cause, findings, causes)),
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
