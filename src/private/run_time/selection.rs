//! Which rows one test runs: its share of the suite, or those that a variable asks for.

use pairwise_core::internal::exchange::{FormId, ORDER, Only, Order, ValueId, Wire};
use pairwise_core::{Outcome, Row};

use super::Matrix;

/// The variable by which a user names the one row to run.
pub(super) const ROW: &str = "PAIRWISE_ROW";

/// The rows of the suite that a test stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    Usual,
    /// Those that `ignore(..)` applies to. Their test is `#[ignore]`, so the harness counts it.
    Ignored,
}

pub(super) struct Selection {
    pub rows: Vec<Row>,
    pub source: Source,
}

pub(super) enum Source {
    /// With the number of rows that are left to the ignored test.
    Suite { ignored: usize },
    /// The user named the row.
    Variable,
    /// `cargo pairwise test` gave the rows.
    Command,
}

impl Matrix<'_> {
    pub(super) fn select(&self, share: Share) -> Result<Selection, String> {
        let wanted = match std::env::var(ORDER).ok().and_then(|text| Order::decode(&text)) {
            Some(Order::Rows { module, rows }) if module == self.outline.module => {
                let find = |ids: &Vec<ValueId>| {
                    ValueId::find_row(&self.model, ids).filter(|row| self.allows(row))
                };
                let rows = rows.iter().map(find).collect::<Option<_>>();
                let rows = rows.ok_or("the values or rules have changed since the last run")?;
                return Ok(Selection { rows, source: Source::Command });
            }
            Some(Order::Holding { wanted }) => wanted,
            _ => Vec::new(),
        };
        match self.named_row()? {
            Some(row) => Ok(Selection { rows: vec![row], source: Source::Variable }),
            None => self.share_of_suite(share, &wanted),
        }
    }

    pub(super) fn allows(&self, row: &[usize]) -> bool {
        self.model.constraints.iter().all(|constraint| constraint.holds(row))
    }

    fn share_of_suite(&self, share: Share, wanted: &[Only]) -> Result<Selection, String> {
        let mut suite = self.suite()?;
        suite.put_best_first(&self.model);
        let mut rows = suite.rows;
        let is_ignored = |row: &Row| self.model.outcome(row) == Some(Outcome::Ignored);
        if rows.iter().all(is_ignored) {
            return Err("every row is ignored; to ignore the test, write `#[ignore]`".to_owned());
        }
        if !wanted.is_empty() {
            let filter = Only::filter(wanted, &self.written_values());
            rows.retain(|row| {
                let forms = Vec::from_iter(row.iter().copied().map(FormId::listed));
                filter.as_ref().is_some_and(|is_wanted| is_wanted(&forms))
            });
            if rows.is_empty() {
                return Err("no row holds all the values that `--only` names".to_owned());
            }
        }
        let (ignored, usual): (Vec<Row>, Vec<Row>) = rows.into_iter().partition(is_ignored);
        Ok(match share {
            Share::Usual => {
                Selection { rows: usual, source: Source::Suite { ignored: ignored.len() } }
            }
            Share::Ignored => Selection { rows: ignored, source: Source::Suite { ignored: 0 } },
        })
    }

    /// The row that the user's variable names, if it names one of this function's.
    fn named_row(&self) -> Result<Option<Row>, String> {
        let asked = std::env::var(ROW).unwrap_or_default();
        let name = match asked.rsplit_once("::") {
            Some((function, name)) if function == self.outline.function() => name,
            None if !asked.is_empty() => {
                return Err(format!(
                    "`{ROW}` is `{asked}`; set it to `function::row`, as a failure prints it"
                ));
            }
            _ => return Ok(None),
        };
        let mut segments = name.split("__").peekable();
        let mut row = Vec::new();
        for (known, parameter) in self.segments.iter().zip(self.outline.parameters) {
            let segment = segments.peek().copied().unwrap_or_default();
            let unknown =
                || format!("`{ROW}` has `{segment}`, which is no value of `{}`", parameter.key);
            let named = known.iter().position(|other| other == segment);
            segments.next_if(|_| named.is_some());
            // An absent value has no segment.
            row.push(named.or(known.iter().position(String::is_empty)).ok_or_else(unknown)?);
        }
        if let Some(extra) = segments.find(|it| !matches!(*it, "invalid" | "panics" | "returns")) {
            return Err(format!("`{ROW}` has `{extra}`, which is no value of any parameter"));
        }
        if !self.allows(&row) {
            return Err(format!("`{ROW}` names a row that the rules do not allow"));
        }
        Ok(Some(row))
    }
}
