//! An analysis of some rows, tied to the files that they and their model came from.

use pairwise_core::{
    Analysis, Combination, Effort, Model, Options, Place, Profile, Row, Strength, Violation,
};

use crate::input::{ModelFile, RowsFile};
use crate::message::Failure;
use crate::progress;
use crate::wording::{self, count, grouped, percent};

pub struct Findings<'f> {
    pub file: &'f ModelFile,
    pub rows: &'f [Row],
    /// For each row, the parameters that it leaves open. Empty if the rows were generated.
    open: &'f [Vec<usize>],
    /// The file of rows, unless they were just generated.
    pub rows_file: Option<&'f RowsFile>,
    pub analysis: Analysis,
}

/// A constraint as its file has it.
pub struct Rule {
    pub line: usize,
    /// The file, and the line or the cell.
    pub place: String,
    /// On one line.
    pub text: String,
}

impl<'f> Findings<'f> {
    pub fn new(
        file: &'f ModelFile,
        rows: &'f [Row],
        open: &'f [Vec<usize>],
        rows_file: Option<&'f RowsFile>,
        strength: Strength,
    ) -> Result<Self, Failure> {
        let analysis = progress::during("checking the rows", |_| {
            let witnesses = if rows_file.is_some() { witnesses(&file.model) } else { Vec::new() };
            pairwise_core::internal::analyze_open(&file.model, rows, open, &witnesses, strength)
        });
        Ok(Self { file, rows, open, rows_file, analysis: analysis.map_err(|e| file.failure(&e))? })
    }

    /// Whether a cell is `*`. Its value in [`rows`](Self::rows) is then only a stand-in.
    pub fn is_open(&self, row: usize, parameter: usize) -> bool {
        self.open.get(row).is_some_and(|open| open.contains(&parameter))
    }

    pub fn model(&self) -> &'f Model {
        &self.file.model
    }

    pub fn is_complete(&self) -> bool {
        self.analysis.asked.coverage.is_complete()
    }

    pub fn missing_count(&self) -> u64 {
        self.analysis.asked.coverage.feasible - self.analysis.asked.coverage.covered
    }

    /// For each row that is not valid, what it breaks.
    pub fn broken_rows(&self) -> impl Iterator<Item = &[Violation]> + Clone {
        self.analysis.asked.coverage.violations.chunk_by(|a, b| a.row == b.row)
    }

    /// The rows that add nothing. A generated row that covers nothing new is there for balance, for
    /// a sub-model or as a change from the base row, and is not spare.
    pub fn spare_rows(&self) -> &[usize] {
        if self.rows_file.is_some() { &self.analysis.redundant } else { &[] }
    }

    /// A row's line in its file, or else its number in the suite.
    pub fn line(&self, row: usize) -> usize {
        self.rows_file.map_or(row + 1, |file| file.table.rows[row].line)
    }

    pub fn rule(&self, constraint: usize) -> Rule {
        let source = &self.file.source;
        let range = self.model().origin(&Place::Constraint(constraint)).unwrap_or_default();
        let lines: Vec<&str> = source.text[range.clone()].lines().map(str::trim).collect();
        let place = source.position(range.start).in_file(&source.name);
        Rule { line: source.line_of(range.start), place, text: lines.join(" ") }
    }

    /// The values that make a row break a rule.
    pub fn culprits(&self, violation: &Violation) -> Combination {
        let (model, row) = (self.model(), &self.rows[violation.row]);
        match violation.constraint {
            Some(index) => {
                let named = model.constraints[index].parameters().into_iter();
                named.filter(|&p| !self.is_open(violation.row, p)).map(|p| (p, row[p])).collect()
            }
            None => model.invalid_values().filter(|&(p, v)| row[p] == v).collect(),
        }
    }

    pub fn noun(&self, profile: &Profile) -> String {
        wording::combination(self.model(), profile.strength)
    }

    /// `40 of 43 pairs (93%)`.
    pub fn share(&self, profile: &Profile) -> String {
        let (covered, feasible) = (profile.coverage.covered, profile.coverage.feasible);
        let all = count(feasible, &self.noun(profile));
        format!("{} of {all} ({}%)", grouped(covered), percent(covered, feasible))
    }

    /// The next strength, if there is one and it was too much work to measure.
    pub fn skipped_strength(&self) -> Option<usize> {
        let next = self.analysis.asked.strength + 1;
        let highest = self.model().parameters.len().min(pairwise_core::limits::STRENGTH);
        (self.analysis.next.is_none() && next <= highest).then_some(next)
    }

    pub fn verdict(&self) -> &'static str {
        match (self.broken_rows().next().is_none(), self.missing_count() == 0) {
            (true, true) => "valid and complete",
            (true, false) => "valid, but not complete",
            (false, true) => "complete, but not valid",
            (false, false) => "neither valid nor complete",
        }
    }
}

/// Rows that hold every feasible pair of a wide model. Without them, each pair that a file lacks
/// would need a valid row found for it.
fn witnesses(model: &Model) -> Vec<Row> {
    const WIDE: usize = 500;
    if model.parameters.len() < WIDE || model.constraints.len() < WIDE {
        return Vec::new();
    }
    let options = Options::default().with_effort(Effort::Fast);
    pairwise_core::generate(model, &options).map_or(Vec::new(), |suite| suite.rows)
}
