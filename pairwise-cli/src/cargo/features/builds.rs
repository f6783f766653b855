//! Builds a package under each of its sets, and isolates the failures.

use std::collections::BTreeMap;

use pairwise_core::{Findings, Isolation, Row};

use super::causes::Causes;
use super::commands::Commands;
use super::sets::Sets;
use crate::children::{Children, Ending, shell_line};
use crate::message::{self, Failure};
use crate::signals::interruption;
use crate::wording::count;

const TABLE: &str = "[package.metadata.pairwise]";

pub struct Builds<'a> {
    name: &'a str,
    sets: &'a Sets,
    commands: Commands<'a>,
    children: &'a Children,
    /// The last failure of each set that has one.
    failures: BTreeMap<Row, Failed>,
    /// The exit code of the first failure, or 0.
    pub code: u8,
}

struct Failed {
    /// The command, as the user would type it.
    line: String,
    ending: Ending,
}

impl<'a> Builds<'a> {
    pub fn new(
        name: &'a str,
        sets: &'a Sets,
        commands: Commands<'a>,
        children: &'a Children,
    ) -> Self {
        Self { name, sets, commands, children, failures: BTreeMap::new(), code: 0 }
    }

    /// Returns the report.
    pub fn run(&mut self, budget: usize) -> Result<String, Failure> {
        let Self { name, sets, .. } = *self;
        let causes = Causes::new(sets);
        let mut isolation = Isolation::new(&causes.model, budget);
        for (index, set) in sets.sets.iter().enumerate() {
            let verdict = self.build(set, &format!("{}/{}", index + 1, sets.sets.len()))?;
            verdict.inspect(|&has_passed| isolation.record(&causes.row(set), has_passed));
        }
        let mut findings = isolation.findings();
        if findings.failed == 0 {
            return Ok(format!("{name}: {} passed", count(findings.rows, "set")));
        }
        if sets.graph.names.is_empty() {
            self.show_failures(&sets.sets);
            return Ok(format!("{name}: failed, and has no features"));
        }
        let mut examples = Vec::new();
        while interruption().is_none() {
            findings = isolation.findings();
            examples = findings
                .causes
                .iter()
                .map(|own| causes.smallest(&own.combination, &own.row))
                .collect();
            // The command in the report has been seen to fail.
            let untried = examples.iter().find(|set| !self.failures.contains_key(*set)).cloned();
            let probe = || Some(causes.set(&isolation.probes(1).pop()?));
            let Some(set) = untried.or_else(probe) else { break };
            let verdict = self.build(&set, "extra")?;
            verdict.inspect(|&has_passed| isolation.record(&causes.row(&set), has_passed));
        }
        Ok(self.report(findings, &causes, &examples))
    }

    /// Returns whether the set passed, or `None` after an interruption.
    fn build(&mut self, set: &Row, label: &str) -> Result<Option<bool>, Failure> {
        let features = self.sets.graph.request(set);
        let mut has_passed = true;
        for command in self.commands.for_set(&features) {
            let words = shell_line(std::process::Command::new("cargo").args(command.get_args()));
            let Some(ending) = self.children.run_one(command)? else { return Ok(None) };
            has_passed = ending.has_passed();
            if !has_passed {
                self.code = if self.code == 0 { ending.code() } else { self.code };
                self.failures.insert(set.clone(), Failed { line: words, ending });
                break;
            }
        }
        let verdict = if has_passed { "ok" } else { "FAILED" };
        message::say(&format!("{label:>7} {verdict:<6} {} [{}]", self.name, features.join(",")));
        Ok(Some(has_passed))
    }

    fn show_failures(&self, sets: &[Row]) {
        for Failed { line, ending } in sets.iter().filter_map(|set| self.failures.get(set)) {
            message::say(&format!("\nfailed: {line} ({})\n{}", ending.reason(), ending.output));
        }
    }

    /// Shows cargo's output once for each cause, and for each failure that has none.
    fn report(&self, mut findings: Findings, causes: &Causes, examples: &[Row]) -> String {
        for row in findings.flaky.iter_mut().chain(&mut findings.unexplained) {
            *row = causes.set(row);
        }
        let mut labels = self.sets.graph.model.clone();
        for (cause, set) in findings.causes.iter_mut().zip(examples) {
            cause.combination = causes.in_features(&cause.combination, set, &mut labels);
        }
        if let Some((suspect, set)) = findings.suspect.as_mut().zip(findings.unexplained.first()) {
            *suspect = causes.in_features(suspect, set, &mut labels);
        }
        self.show_failures(examples);
        self.show_failures(&findings.flaky);
        self.show_failures(&findings.unexplained);
        let report = findings.report(&labels, self.name, "set", &|cause| {
            let at = findings.causes.iter().position(|other| other == cause)?;
            let failed = self.failures.get(examples.get(at)?)?;
            let (features, mut lines) = (self.sets.graph.request(&examples[at]), Vec::new());
            if failed.ending.output.contains("compile_error!") {
                lines.push(format!("if that is meant:  add a rule to {TABLE}"));
            } else if !features.is_empty() {
                lines
                    .push(format!("to keep testing it:  include = [{features:?}]    (in {TABLE})"));
            }
            lines.push(format!("to reproduce:  {}", failed.line));
            Some(lines.join("\n"))
        });
        let smallest = findings.unexplained.iter().min_by_key(|set| set.iter().sum::<usize>());
        match smallest.and_then(|set| self.failures.get(set)) {
            Some(failed) => format!("{report}\n  to reproduce:  {}", failed.line),
            None => report,
        }
    }
}
