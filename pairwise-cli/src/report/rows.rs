//! The table of rows.

use std::collections::HashSet;

use maud::{Markup, html};
use pairwise_core::{Choice, Suite};

use super::lists::marked;
use crate::findings::Findings;
use crate::wording::grouped;

/// A browser takes seconds to lay out a larger table.
const MOST_CELLS: usize = 100_000;

pub fn render(findings: &Findings, suite: Option<&Suite>) -> Markup {
    let (model, analysis) = (findings.model(), &findings.analysis);
    let shown = findings.rows.len().min(MOST_CELLS / (model.parameters.len() + 2));
    let aliased = suite.filter(|_| findings.rows_file.is_none()).map(|suite| suite.names(model));
    let violations = analysis.asked.coverage.violations.iter().take_while(|v| v.row < shown);
    let broken: HashSet<usize> = violations.clone().map(|violation| violation.row).collect();
    let culprits: HashSet<Choice> = violations
        .flat_map(|v| findings.culprits(v).into_iter().map(|(parameter, _)| (v.row, parameter)))
        .collect();
    let cell = |row: usize, p: usize| {
        let value = &model.parameters[p].values[findings.rows[row][p]];
        let name = aliased.as_ref().map_or(value.name.as_str(), |names| names[row][p]);
        html! {
            @if findings.is_open(row, p) { td { "*" } }
            @else if culprits.contains(&(row, p)) { td.culprit { (marked(value, name)) } }
            @else { td { (marked(value, name)) } }
        }
    };
    html! {
        section {
            h2 { "Rows" }
            p.muted {
                "“New” counts the " (findings.noun(&analysis.asked))
                "s that a row is the first to cover."
                @if shown < findings.rows.len() {
                    " These are the first " (grouped(shown)) " of " (grouped(findings.rows.len())) " rows."
                }
            }
            div.scroll tabindex="0" { table.rows {
                thead { tr {
                    th { @if findings.rows_file.is_some() { "Line" } @else { "Row" } }
                    th { "New" }
                    @for parameter in &model.parameters { th { (parameter.name) } }
                } }
                tbody { @for row in 0..shown {
                    @let is_spare = findings.spare_rows().binary_search(&row).is_ok();
                    tr.broken[broken.contains(&row)].spare[is_spare] {
                        th { (findings.line(row)) }
                        td {
                            @if broken.contains(&row) { span.tag { "breaks a rule" } }
                            @else {
                                @if is_spare { span.tag { "can go" } " " }
                                (grouped(analysis.asked.gains[row]))
                            }
                        }
                        @for p in 0..model.parameters.len() { (cell(row, p)) }
                    }
                } }
            } }
        }
    }
}
