//! Isolates the failures of every function together, so that they share each rebuild.

use std::collections::BTreeMap;
use std::process::Command;

use pairwise_core::internal::exchange::{
    DESCRIBE, Entry, ExtraRows, Only, Probes, ProbesFor, ROWS, RowEnding, Wire,
};
use pairwise_core::internal::include_advice;
use pairwise_core::{ConfirmedCause, Isolation, Symptom};

use super::Arguments;
use super::function::{Forms, Function, SharedRows};
use super::verdicts::Verdicts;
use crate::cargo::journal::Journal;
use crate::cargo::words::has_any;
use crate::children::{Children, Ending};
use crate::message::{self, Failure};
use crate::signals::interruption;
use crate::symptom;
use crate::wording::count;

/// The most extra rows of one function in a build.
const ROWS_PER_BUILD: usize = 48;
/// The most bytes of probes in a build, as they go in a variable. Windows allows 32,767.
const LONGEST_REQUEST: usize = 30_000;

pub struct Investigation<'a> {
    pub arguments: &'a Arguments,
    pub verdicts: &'a Verdicts,
    /// Runs a test.
    pub tests: &'a Children,
    /// Runs one of the rows that share a test.
    pub rows: &'a Children,
}

type RowResult = Result<(), Symptom>;

struct Search<'a> {
    function: &'a Function,
    isolation: Isolation<'a>,
    /// The rows that the last build has tests for.
    built: BTreeMap<Forms, String>,
    /// The probes that wait for a build.
    pending: Vec<Forms>,
}

impl Investigation<'_> {
    /// Adds a report for each function that has failed, even if an error cuts the search short.
    pub fn run(&self, functions: &[Function], reports: &mut Vec<String>) -> Result<(), Failure> {
        let mut searches = Vec::new();
        for function in functions {
            let shared = self.shared_rows(function)?;
            let is_suspect = shared.have_failure()
                || shared.are_unfinished()
                || function.tests.values().any(|test| self.verdicts.is_suspect(test));
            match function.description.extra_rows {
                _ if !is_suspect => {}
                ExtraRows::Impossible => reports.push(format!(
                    "{}: no cause found, as only the rows of its plan can run\n  \
                     `pairwise locate` ranks the suspects in the output above",
                    function.title
                )),
                _ => searches.push(self.begin(function, &shared)?),
            }
        }
        let outcome = searches.iter_mut().try_for_each(|search| self.order_probes(search));
        let outcome = outcome.and_then(|()| self.build_probes(&mut searches));
        reports.extend(searches.iter_mut().filter_map(|search| search.report(self.arguments)));
        outcome
    }

    /// What the test `rows` did. It runs now if the binary crashed before its turn.
    fn shared_rows(&self, function: &Function) -> Result<SharedRows, Failure> {
        let test = function.test_named(ROWS);
        if function.tests.is_empty()
            && function.shared.endings.is_empty()
            && self.verdicts.is_suspect(&test)
        {
            return Ok(function.shared_rows(&self.follow(function.command(&test))?));
        }
        Ok(function.shared.clone())
    }

    /// Runs the rows that have no verdict, as they were filtered out, hidden by `--quiet`, or cut
    /// off by a crash. Those that `--only` leaves out are no part of the suite.
    fn begin<'f>(
        &self,
        function: &'f Function,
        shared: &SharedRows,
    ) -> Result<Search<'f>, Failure> {
        let mut isolation =
            Isolation::new(&function.spellings.model, self.arguments.max_extra_runs);
        let is_chosen = Only::filter(&self.arguments.only, &function.description.values);
        for (forms, test) in &function.tests {
            let (row, runs) = (function.join(forms), self.verdicts.of(test));
            if !is_chosen.as_ref().is_some_and(|is_chosen| is_chosen(forms)) {
                continue;
            }
            if runs.is_empty()
                && let Some(result) = self.run_test(function, test)?
            {
                isolation.record_result(&row, result);
            }
            for has_passed in runs {
                match self.verdicts.panic_of(test).filter(|_| !has_passed) {
                    Some(panic) => isolation.record_result(&row, Err(panic)),
                    None => isolation.record(&row, has_passed),
                }
            }
        }
        for (forms, endings) in &shared.endings {
            let mut results = Vec::from_iter(endings.iter().map(RowEnding::result));
            if results.is_empty() {
                results.extend(self.run_row(function, forms)?);
            }
            let row = function.join(forms);
            results.into_iter().for_each(|result| isolation.record_result(&row, result));
        }
        Ok(Search { function, isolation, built: function.tests.clone(), pending: Vec::new() })
    }

    /// The whole search, for a function whose test `rows` takes any row without a build.
    fn order_probes(&self, search: &mut Search<'_>) -> Result<(), Failure> {
        let function = search.function;
        while function.description.extra_rows == ExtraRows::Ordered
            && interruption().is_none()
            && let Some(probe) = search.isolation.probes(1).pop()
        {
            if let Some(result) = self.run_row(function, &function.split(&probe))? {
                search.isolation.record_result(&probe, result);
            }
        }
        Ok(())
    }

    /// The searches of the other functions, in rounds of one build each.
    fn build_probes(&self, searches: &mut [Search<'_>]) -> Result<(), Failure> {
        while interruption().is_none() {
            // Those whose rows do not fit in the request wait for the next.
            let (mut request, mut length, mut taken) = (Probes::new(), 0, Vec::new());
            for (index, search) in searches.iter_mut().enumerate() {
                let Some(probes) = search.next_probes() else { continue };
                let more = probes.encode().len();
                if taken.is_empty() || length + more <= LONGEST_REQUEST {
                    length += more;
                    request.push(probes);
                    taken.push(index);
                }
            }
            if taken.is_empty() {
                break;
            }
            if taken.iter().any(|&index| searches[index].needs_build()) {
                let rows = request.iter().map(|probes| probes.rows.len()).sum::<usize>();
                message::say(&format!("building {} to find the cause", count(rows, "more row")));
                self.arguments.build(&request)?;
                searches.iter_mut().for_each(|search| search.built.clear());
            }
            taken.into_iter().try_for_each(|index| self.run_pending(&mut searches[index]))?;
        }
        Ok(())
    }

    fn run_pending(&self, search: &mut Search<'_>) -> Result<(), Failure> {
        let function = search.function;
        if search.built.is_empty() {
            let entries = self.follow(function.command(&function.test_named(DESCRIBE.test)))?;
            let is_same =
                |now: &Function| now.description.extra_rows == function.description.extra_rows;
            let now = Function::all_in(&entries).pop().filter(is_same);
            search.built = now
                .ok_or_else(|| format!("`{}` changed while its tests ran", function.path))?
                .tests;
        }
        for forms in std::mem::take(&mut search.pending) {
            if let Some(test) = search.built.get(&forms)
                && let Some(result) = self.run_test(function, test)?
            {
                search.isolation.record_result(&function.join(&forms), result);
            }
        }
        Ok(())
    }

    /// It has no result if it is ignored or missing, or this process is interrupted.
    fn run_test(&self, function: &Function, test: &str) -> Result<Option<RowResult>, Failure> {
        let ran = self.run_alone(function.command(test), self.tests)?;
        let ending = ran.map(|(ending, _)| ending);
        let ending = ending.filter(|it| !it.has_passed() || it.output.contains(" 1 passed;"));
        Ok(ending.map(|ending| symptom::of_test(test, &ending)))
    }

    /// Runs a row that has no test in a process of its own. It has no result if it never began.
    fn run_row(&self, function: &Function, forms: &Forms) -> Result<Option<RowResult>, Failure> {
        let Some((ending, entries)) = self.run_alone(function.command_for_row(forms), self.rows)?
        else {
            return Ok(None);
        };
        Ok(function.shared_rows(&entries).endings.get(forms).map(|endings| match endings.last() {
            Some(ending) => ending.result(),
            // It crashed or hung.
            None => Err(Symptom::new(ending.reason(), ending.reason())),
        }))
    }

    /// What a test tells this command. It is nothing if this process is interrupted.
    fn follow(&self, mut command: Command) -> Result<Vec<Entry>, Failure> {
        self.arguments.limit_rows(&mut command);
        Ok(self.run_alone(command, self.tests)?.map_or_default(|(_, entries)| entries))
    }

    fn run_alone(
        &self,
        mut command: Command,
        children: &Children,
    ) -> Result<Option<(Ending, Vec<Entry>)>, Failure> {
        if has_any(&self.arguments.words, &["--ignored", "--include-ignored", "--run-ignored"]) {
            command.arg("--include-ignored");
        }
        let journal = Journal::new()?;
        let Some(ending) = children.run_one(journal.attach(command))? else { return Ok(None) };
        Ok(Some((ending, journal.read()?)))
    }
}

impl Search<'_> {
    /// What to ask the macro for, if the function's probes are built and it has any left.
    fn next_probes(&mut self) -> Option<ProbesFor> {
        let ExtraRows::Built { key } = self.function.description.extra_rows else { return None };
        if self.pending.is_empty() {
            let probes = self.isolation.probes(ROWS_PER_BUILD);
            self.pending = probes.iter().map(|row| self.function.split(row)).collect();
        }
        (!self.pending.is_empty()).then(|| ProbesFor { key, rows: self.pending.clone() })
    }

    fn needs_build(&self) -> bool {
        self.pending.iter().any(|forms| !self.built.contains_key(forms))
    }

    fn report(&mut self, arguments: &Arguments) -> Option<String> {
        let (mut findings, function) = (self.isolation.findings(), self.function);
        // Extra rows stray from the values that were chosen, and may meet other faults there.
        findings.causes.retain(|cause| arguments.only.is_empty() || cause.explained > 0);
        let spellings = &function.spellings;
        let include = |cause: &ConfirmedCause| {
            let columns = cause.combination.iter().map(|&(column, _)| column);
            let parameters = Vec::from_iter(columns.map(|column| spellings.parameter(column)));
            include_advice(&function.written(&function.split(&cause.row), &parameters))
        };
        let mut report = findings.report(&spellings.labels, &function.title, "row", &include);
        if !findings.flaky.is_empty() && !arguments.nextest {
            report += "\n  those passed alone, so rows may affect each other, as through a lock";
        }
        (findings.failed > 0).then_some(report)
    }
}
