//! What became of a row when it was run, and the column of a table that says so.

use crate::format::Table;
use crate::{Diagnostic, Error, Kind, Place, did_you_mean};

/// What became of a row when it was run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It did what it should.
    Passed,
    /// It did not.
    Failed,
    /// It was skipped, or has yet to run.
    NotRun,
}

impl Verdict {
    /// `yes`, `true`, `1` and `x` are left out: they mean one thing under "passed" and the other
    /// under "failed".
    fn from_word(word: &str) -> Option<Self> {
        match word.trim().to_lowercase().as_str() {
            "pass" | "passed" | "ok" | "success" | "✓" | "✔" | "✅" => Some(Self::Passed),
            "fail" | "failed" | "failure" | "error" | "nok" | "ng" | "✗" | "✘" | "❌" => {
                Some(Self::Failed)
            }
            "" | "-" | "n/a" | "skip" | "skipped" | "ignored" | "blocked" | "not run" | "todo" => {
                Some(Self::NotRun)
            }
            _ => None,
        }
    }
}

impl Table {
    /// One verdict for each row, from the extra column with this heading, or else from the only
    /// one that holds words such as `pass` and `fail`. A blank cell is a row that did not run.
    ///
    /// # Errors
    ///
    /// When there is no such column or several, or one of its cells is not a verdict.
    pub fn verdicts(&self, heading: Option<&str>) -> Result<Vec<Verdict>, Error> {
        let column = self.verdict_column(heading).map_err(|message| {
            Diagnostic::new(Kind::Rows, message).at(Place::Text(self.header.clone()))
        })?;
        let (mut verdicts, mut faults) = (Vec::new(), Vec::new());
        for row in &self.rows {
            let word = &row.extras[column];
            match Verdict::from_word(word) {
                Some(verdict) => verdicts.push(verdict),
                None => {
                    let message =
                        format!("`{word}` is not a verdict; write `pass`, `fail` or `skip`");
                    let place = Place::Text(row.origin.clone());
                    faults.push(Diagnostic::new(Kind::Rows, message).at(place));
                }
            }
        }
        Error::from_any(faults).map(|()| verdicts)
    }

    fn verdict_column(&self, heading: Option<&str>) -> Result<usize, String> {
        let names = || self.extra_columns.iter().map(|column| column.name.as_str());
        if let Some(heading) = heading {
            let found = names().position(|name| name.to_lowercase() == heading.to_lowercase());
            let hint = did_you_mean(heading, names());
            return found.ok_or(format!("there is no pass/fail column `{heading}`{hint}"));
        }
        // A column of notes may say "ok" once or twice.
        let is_verdicts = |&(column, _): &(usize, &str)| {
            let words = self.rows.iter().map(|row| Verdict::from_word(&row.extras[column]));
            let ran = words.clone().flatten().filter(|&verdict| verdict != Verdict::NotRun);
            ran.count() > words.filter(Option::is_none).count()
        };
        match *names().enumerate().filter(is_verdicts).collect::<Vec<_>>() {
            [(only, _)] => Ok(only),
            [] => Err("no column says `pass` or `fail` for each row".to_owned()),
            [(_, first), (_, second), ..] => {
                Err(format!("both `{first}` and `{second}` hold verdicts; name the column to read"))
            }
        }
    }
}
