//! Isolates the failures of every function together, so that they share each rebuild.

use std::collections::BTreeMap;
use std::process::Command;

use pairwise_core::internal::exchange::{
    DESCRIBE, Entry, ExtraRows, Probes, ProbesFor, ROWS, RowEnding, Wire,
};
use pairwise_core::internal::include_advice;
use pairwise_core::{ConfirmedCause, Isolation};

use super::Arguments;
use super::function::{Forms, Function, SharedRows};
use super::verdicts::Verdicts;
use crate::cargo::journal::Journal;
use crate::cargo::words::has_any;
use crate::children::{Children, Ending};
use crate::message::{self, Failure};
use crate::signals::interruption;
use crate::wording::count;

/// The most extra rows of one function in a build.
const ROWS_PER_BUILD: usize = 48;
/// The most bytes of probes in a build, as they go in a variable. Windows allows 32,767.
const LONGEST_REQUEST: usize = 30_000;

pub struct Investigation<'a> {
    pub arguments: &'a Arguments,
    pub verdicts: &'a Verdicts,
    pub children: &'a Children,
}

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
        reports.extend(searches.iter_mut().filter_map(Search::report));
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
    /// off by a crash.
    fn begin<'f>(
        &self,
        function: &'f Function,
        shared: &SharedRows,
    ) -> Result<Search<'f>, Failure> {
        let mut isolation =
            Isolation::new(&function.spellings.model, self.arguments.max_extra_runs);
        let mut record = |forms: &Forms, runs: Vec<bool>| {
            runs.into_iter()
                .for_each(|has_passed| isolation.record(&function.join(forms), has_passed));
        };
        for (forms, test) in &function.tests {
            let mut runs = self.verdicts.of(test);
            if runs.is_empty() {
                runs.extend(self.run_test(function, test)?.map(|ending| ending.has_passed()));
            }
            record(forms, runs);
        }
        for (forms, endings) in &shared.endings {
            let mut runs =
                Vec::from_iter(endings.iter().map(|ending| *ending == RowEnding::Passed));
            if runs.is_empty() {
                runs.extend(self.run_row(function, forms)?);
            }
            record(forms, runs);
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
            if let Some(has_passed) = self.run_row(function, &function.split(&probe))? {
                search.isolation.record(&probe, has_passed);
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
                && let Some(ending) = self.run_test(function, test)?
            {
                search.isolation.record(&function.join(&forms), ending.has_passed());
            }
        }
        Ok(())
    }

    /// It has no ending if it is ignored or missing, or this process is interrupted.
    fn run_test(&self, function: &Function, test: &str) -> Result<Option<Ending>, Failure> {
        let ending = self.run_alone(function.command(test), &Journal::new()?)?;
        Ok(ending.filter(|ending| !ending.has_passed() || ending.output.contains(" 1 passed;")))
    }

    /// Whether a row that has no test passes in a process of its own, or `None` if it never began.
    /// A row that begins and does not end has crashed or hung.
    fn run_row(&self, function: &Function, forms: &Forms) -> Result<Option<bool>, Failure> {
        let shared = function.shared_rows(&self.follow(function.command_for_row(forms))?);
        Ok(shared.endings.get(forms).map(|endings| *endings == [RowEnding::Passed]))
    }

    /// What a test tells this command. It is nothing if this process is interrupted.
    fn follow(&self, command: Command) -> Result<Vec<Entry>, Failure> {
        let journal = Journal::new()?;
        Ok(if self.run_alone(command, &journal)?.is_some() { journal.read()? } else { Vec::new() })
    }

    fn run_alone(
        &self,
        mut command: Command,
        journal: &Journal,
    ) -> Result<Option<Ending>, Failure> {
        if has_any(&self.arguments.words, &["--ignored", "--include-ignored", "--run-ignored"]) {
            command.arg("--include-ignored");
        }
        self.children.run_one(journal.attach(command))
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

    fn report(&mut self) -> Option<String> {
        let (findings, function) = (self.isolation.findings(), self.function);
        let spellings = &function.spellings;
        let include = |cause: &ConfirmedCause| {
            let columns = cause.combination.iter().map(|&(column, _)| column);
            let parameters = Vec::from_iter(columns.map(|column| spellings.parameter(column)));
            include_advice(&function.written(&function.split(&cause.row), &parameters))
        };
        (findings.failed > 0)
            .then(|| findings.report(&spellings.labels, &function.title, "row", &include))
    }
}
