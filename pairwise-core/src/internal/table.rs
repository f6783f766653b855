//! A suite as `_show` prints it.

use std::fmt::Write;

use super::format::Spelling;
use crate::{Model, Outcome, Suite};

/// The summary, the rows in aligned columns, and the engine's notices.
pub fn table(model: &Model, suite: &Suite) -> String {
    let (spelling, mut cells) = (Spelling::new(model, suite, Some('~')), Vec::new());
    for line in 0..=suite.rows.len() {
        cells.push(spelling.line(line));
    }
    let widest = |column: usize| cells.iter().map(|row| width(row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..model.parameters.len()).map(widest).collect();
    let mut text = format!("{}\n", suite.summary(model));
    for (index, row) in cells.iter().enumerate() {
        let mut line = String::new();
        for (cell, room) in row.iter().zip(&widths) {
            _ = write!(line, "  {cell}{}", " ".repeat(room - width(cell)));
        }
        line.push_str(match index.checked_sub(1).and_then(|row| model.outcome(&suite.rows[row])) {
            Some(Outcome::Rejected) => "  (invalid)",
            Some(Outcome::Panics) => "  (should panic)",
            Some(Outcome::Returns) => "  (returns early)",
            Some(Outcome::Ignored) => "  (ignored)",
            None => "",
        });
        _ = writeln!(text, "{}", line.trim_end());
    }
    suite.notices.iter().for_each(|notice| _ = writeln!(text, "note: {notice}"));
    text
}

/// Terminal columns, near enough to line text up: East Asian scripts and emoji take two.
pub fn width(text: &str) -> usize {
    let is_wide =
        |c| matches!(c, '\u{2e80}'..='\u{d7a3}' | '\u{ff01}'..='\u{ff60}' | '\u{1f300}'..);
    text.chars().map(|c| 1 + usize::from(is_wide(c))).sum()
}
