//! The words for what a search found.

use super::{ConfirmedCause, Findings, ValueSet};
use crate::Model;
use crate::model::cells_of;

/// A report names this many rows of a kind, and counts the rest.
const MOST_ROWS: usize = 5;
const MOST_MESSAGES: usize = 3;
const LONGEST_MESSAGE: usize = 240;

/// How a report speaks of a suite.
pub struct Wording<'a> {
    /// The suite's name.
    pub name: &'a str,
    /// What one of its rows is called.
    pub noun: &'a str,
    /// A whole row in words.
    pub row: &'a dyn Fn(&[usize]) -> String,
    /// Some terms in words, given a row that holds them.
    pub terms: &'a dyn Fn(&[ValueSet], &[usize]) -> String,
    /// The lines that follow a cause, if any.
    pub advice: &'a dyn Fn(&ConfirmedCause) -> Option<String>,
}

impl Findings {
    /// The report on a suite called `name`, whose rows are each called a `noun`. `advice` gives the
    /// lines that follow a cause, if any.
    ///
    /// ```text
    /// resize: 15 of 48 rows failed
    ///   cause: width in [5, 6, 7], depth != 0    (explains 15 rows; all 15 combinations failed)
    ///   to keep testing it:  include(width = 5, depth = 1)
    /// ```
    pub fn report(
        &self,
        model: &Model,
        name: &str,
        noun: &str,
        advice: &dyn Fn(&ConfirmedCause) -> Option<String>,
    ) -> String {
        let row = &|row: &[usize]| model.describe(&cells_of(row));
        let terms = &|terms: &[ValueSet], _: &[usize]| model.describe_terms(terms);
        Wording { name, noun, row, terms, advice }.report(self)
    }
}

impl Wording<'_> {
    /// As [`Findings::report`].
    pub fn report(&self, findings: &Findings) -> String {
        let Self { name, noun, .. } = self;
        let mut lines =
            vec![format!("{name}: {} of {} failed", findings.failed, count(findings.rows, noun))];
        for cause in &findings.causes {
            lines.push(self.cause(cause));
            if !cause.shared.is_empty() {
                lines.push(format!("seen only with:  {}", (self.terms)(&cause.shared, &cause.row)));
            }
            let messages = cause.messages.iter().take(MOST_MESSAGES);
            lines.extend(messages.map(|message| format!("fails with:  {}", one_line(message))));
            lines.extend((self.advice)(cause).map(|text| text.replace('\n', "\n  ")));
        }
        let mut list = |kind: &str, rows: &[Vec<usize>], note: &str| {
            let named = rows.iter().take(MOST_ROWS);
            lines.extend(named.map(|row| format!("{kind}: {}{note}", (self.row)(row))));
            if rows.len() > MOST_ROWS {
                lines.push(format!("{kind}: {} more", rows.len() - MOST_ROWS));
            }
        };
        list("flaky", &findings.flaky, "    (failed, and passed in another run)");
        list("unexplained", &findings.unexplained, "");
        if let Some(first) = findings.unexplained.first() {
            let why = if findings.do_rows_interfere {
                format!(", as {noun}s affect each other: one ended differently when it ran again")
            } else if findings.is_futile {
                format!(", as every new {noun} fails, whatever its values")
            } else if findings.is_budget_spent {
                format!(" within {}", count(findings.extra_runs, "more run"))
            } else {
                ", as the search could not go on".to_owned()
            };
            lines.push(format!(
                "no cause found for {}{why}",
                count(findings.unexplained.len(), noun)
            ));
            if let Some(suspect) = findings.suspect.as_ref().filter(|choices| !choices.is_empty()) {
                let terms = (self.terms)(&ValueSet::each_of(suspect), first);
                lines.push(format!("suspect: {terms}    (not confirmed)"));
            }
        }
        lines.join("\n  ")
    }

    fn cause(&self, cause: &ConfirmedCause) -> String {
        let (noun, terms) = (self.noun, (self.terms)(&cause.terms, &cause.row));
        let explains = match cause.explained {
            0 => format!("met only by extra {noun}s"),
            rows => format!("explains {}", count(rows, noun)),
        };
        if cause.is_relation {
            return format!(
                "cause: some combinations of these parameters, such as {terms}    ({explains})"
            );
        }
        let tried = match (cause.combinations_tried, cause.combinations) {
            (_, Some(1)) if cause.rows_tried == 1 => format!("that {noun} failed each time"),
            (_, Some(1)) => format!("all {} {noun}s tried with it failed", cause.rows_tried),
            (tried, Some(all)) if tried == all => format!("all {all} combinations failed"),
            (tried, Some(all)) => format!("{tried} of {all} combinations tried, and all failed"),
            (tried, None) => format!("{tried} combinations tried, and all failed"),
        };
        let but = match cause.stopped_early {
            0 => String::new(),
            rows => format!(", apart from {} that stopped early", count(rows, noun)),
        };
        let rest = if cause.is_whole { "" } else { "; some other values are untried" };
        match *cause.terms {
            [] => format!(
                "cause: no value    (all {} tried failed{but})",
                count(cause.rows_tried, noun)
            ),
            _ => format!("cause: {terms}    ({explains}; {tried}{but}{rest})"),
        }
    }
}

/// The line that tells how to keep a cause in a test function's rows.
pub fn include_advice(cells: &str) -> Option<String> {
    (!cells.is_empty()).then(|| format!("to keep testing it:  include({cells})"))
}

fn one_line(message: &str) -> String {
    let line = Vec::from_iter(message.split_whitespace()).join(" ");
    match line.floor_char_boundary(LONGEST_MESSAGE) {
        end if end < line.len() => format!("{}...", &line[..end]),
        _ => line,
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
