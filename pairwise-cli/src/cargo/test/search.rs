//! Isolates the failures of every function together, so that they share each rebuild.

use std::collections::BTreeMap;

use pairwise_core::internal::description;
use pairwise_core::{ConfirmedCause, Isolation};

use super::Arguments;
use super::function::{Cells, Function};
use super::verdicts::{Verdicts, is_reported, reports_in};
use crate::cargo::words::has_any;
use crate::children::{Children, Ending};
use crate::message::{self, Failure};
use crate::signals::interruption;
use crate::spellings::Spellings;
use crate::wording::count;

/// The most extra rows of one function in a build.
const ROWS_PER_BUILD: usize = 48;
/// The most bytes of rows in a request, which is a variable. Windows allows 32,767.
const LONGEST_REQUEST: usize = 30_000;

pub struct Investigation<'a> {
    pub arguments: &'a Arguments,
    pub verdicts: &'a Verdicts,
    pub children: &'a Children,
}

struct Search<'a> {
    function: &'a Function,
    spellings: &'a Spellings,
    isolation: Isolation<'a>,
    /// The rows that the last build has tests for.
    built: BTreeMap<Cells, String>,
    /// The probes that have yet to run.
    pending: Vec<Cells>,
}

impl Investigation<'_> {
    /// Adds a report for each function that has failed, even if an error cuts the search short.
    pub fn run(&self, functions: &[Function], reports: &mut Vec<String>) -> Result<(), Failure> {
        let mut searches = Vec::new();
        for function in functions {
            if function.tests.is_empty() {
                reports.extend(self.run_if_silent(function)?);
            }
            if !function.tests.values().any(|test| self.verdicts.is_suspect(test)) {
                continue;
            }
            match &function.spellings {
                Some(spellings) => searches.push(self.begin(function, spellings)?),
                None => reports.push(self.ask(function)?),
            }
        }
        let outcome = self.take_rounds(&mut searches);
        reports.extend(searches.iter_mut().filter_map(Search::report));
        outcome
    }

    /// Runs the rows that have no verdict, as they were filtered out, hidden by `--quiet`, or cut
    /// off by a crash.
    fn begin<'f>(
        &self,
        function: &'f Function,
        spellings: &'f Spellings,
    ) -> Result<Search<'f>, Failure> {
        let mut isolation = Isolation::new(&spellings.model, self.arguments.max_extra_runs);
        for (cells, test) in &function.tests {
            let mut runs = self.verdicts.of(test);
            if runs.is_empty() {
                runs.extend(self.run_test(function, test)?.map(|ending| ending.has_passed()));
            }
            runs.into_iter()
                .for_each(|has_passed| isolation.record(&spellings.join(cells), has_passed));
        }
        Ok(Search {
            function,
            spellings,
            isolation,
            built: function.tests.clone(),
            pending: Vec::new(),
        })
    }

    /// A function with `in` or `where` reports for itself, unless its rows or another's crash the binary.
    fn run_if_silent(&self, function: &Function) -> Result<Option<String>, Failure> {
        let test = function.own_test("rows");
        if !self.verdicts.is_suspect(&test) || is_reported(&self.verdicts.reports, &function.path) {
            return Ok(None);
        }
        let ending = self.run_test(function, &test)?.filter(|ending| !ending.has_passed());
        Ok(ending.and_then(|ending| {
            let has_finished = ending.output.contains("\ntest result: ");
            reports_in(&ending.output).pop().or((!has_finished).then(|| {
                format!(
                    "{}: no cause found, as its test did not finish ({})\n  \
                     with a `plan`, each row has a test of its own",
                    function.title,
                    ending.reason()
                )
            }))
        }))
    }

    /// Only its own test can choose rows for a function that has a plan and `in` or `where`.
    fn ask(&self, function: &Function) -> Result<String, Failure> {
        let ending = self.run_test(function, &function.own_test("rows"))?;
        let why = match &ending {
            None if interruption().is_some() => "the search could not go on",
            None => "its rows cannot share one test",
            Some(ending) if ending.has_passed() => "the rows that it chooses without its plan pass",
            Some(_) => "its test did not finish",
        };
        let report = ending.and_then(|ending| reports_in(&ending.output).pop());
        let advice = "`pairwise locate` ranks the suspects in the output above";
        Ok(report
            .unwrap_or_else(|| format!("{}: no cause found, as {why}\n  {advice}", function.title)))
    }

    fn take_rounds(&self, searches: &mut [Search<'_>]) -> Result<(), Failure> {
        while interruption().is_none() {
            // Those whose rows do not fit in the request wait for the next.
            let (mut request, mut taken) = (String::new(), Vec::new());
            for search in searches.iter_mut() {
                let lines = search.request();
                if !lines.is_empty()
                    && (taken.is_empty() || request.len() + lines.len() <= LONGEST_REQUEST)
                {
                    request += &lines;
                    taken.push(search);
                }
            }
            if taken.is_empty() {
                break;
            }
            if taken
                .iter()
                .any(|own| own.pending.iter().any(|cells| !own.built.contains_key(cells)))
            {
                message::say(&format!(
                    "building {} to find the cause",
                    count(request.lines().count(), "more row")
                ));
                self.arguments.rebuild(&request)?;
                searches.iter_mut().for_each(|search| search.built.clear());
            }
            self.run_pending(searches, &request)?;
        }
        Ok(())
    }

    /// Runs the probes of each search that a request was for.
    fn run_pending(&self, searches: &mut [Search<'_>], request: &str) -> Result<(), Failure> {
        for search in searches.iter_mut().filter(|own| request.contains(&own.function.key)) {
            if search.built.is_empty() {
                search.built = search.function.tests_now()?;
            }
            for cells in std::mem::take(&mut search.pending) {
                if let Some(test) = search.built.get(&cells)
                    && let Some(ending) = self.run_test(search.function, test)?
                {
                    search.isolation.record(&search.spellings.join(&cells), ending.has_passed());
                }
            }
        }
        Ok(())
    }

    /// It has no ending if it is ignored or missing, or this process is interrupted.
    fn run_test(&self, function: &Function, test: &str) -> Result<Option<Ending>, Failure> {
        let mut command = function.command(test);
        if has_any(&self.arguments.words, &["--ignored", "--include-ignored", "--run-ignored"]) {
            command.arg("--include-ignored");
        }
        let ending = self.children.run_one(command)?;
        Ok(ending.filter(|ending| !ending.has_passed() || ending.output.contains(" 1 passed;")))
    }
}

impl Search<'_> {
    /// The lines that ask the macro for the next probes.
    fn request(&mut self) -> String {
        if self.pending.is_empty() {
            let probes = self.isolation.probes(ROWS_PER_BUILD);
            self.pending = probes.iter().map(|row| self.spellings.split(row)).collect();
        }
        self.pending.iter().map(|cells| description::row_line(&self.function.key, cells)).collect()
    }

    fn report(&mut self) -> Option<String> {
        let (findings, Self { function, spellings, .. }) = (self.isolation.findings(), &*self);
        let include = |cause: &ConfirmedCause| {
            let parameters =
                Vec::from_iter(cause.combination.iter().map(|cell| spellings.parameter(cell.0)));
            pairwise_core::internal::include_advice(
                &function.written(&spellings.split(&cause.row), &parameters),
            )
        };
        (findings.failed > 0)
            .then(|| findings.report(&spellings.labels, &function.title, "row", &include))
    }
}
