//! The top of the page: the verdict, the main figures, and the suite's size in context.

use maud::{Markup, html};
use pairwise_core::{Profile, Suite};

use super::file_name;
use crate::findings::Findings;
use crate::wording::{count, grouped, percent};

pub fn render(findings: &Findings, suite: Option<&Suite>) -> Markup {
    let (model, analysis) = (findings.model(), &findings.analysis);
    html! {
        header {
            p.kicker { "Combinatorial test coverage" }
            h1 {
                (file_name(&findings.file.source.name))
                span.verdict.bad[!findings.is_complete()] { (findings.verdict()) }
            }
            p.muted {
                (count(model.parameters.len(), "parameter")) " · "
                (count(model.constraints.len(), "constraint")) " · strength "
                (analysis.asked.strength)
                @if let Some(file) = findings.rows_file {
                    " · rows from " (file_name(&file.source.name))
                }
            }
        }
        div.tiles {
            (rows_tile(findings))
            (coverage_tile(findings, &analysis.asked, findings.missing_count() > 0))
            @if let Some(next) = &analysis.next { (coverage_tile(findings, next, false)) }
            @if let Some(next) = findings.skipped_strength() {
                (tile("–", &format!("at strength {next}"), "too large to measure quickly", false))
            }
        }
        (size(findings, suite))
    }
}

fn rows_tile(findings: &Findings) -> Markup {
    let rows = findings.rows.len();
    let note = format!("of {} in the full product", grouped(findings.model().full_product()));
    tile(&grouped(rows), if rows == 1 { "row to run" } else { "rows to run" }, &note, false)
}

fn coverage_tile(findings: &Findings, profile: &Profile, is_bad: bool) -> Markup {
    let (covered, feasible) = (profile.coverage.covered, profile.coverage.feasible);
    let is_asked = profile.strength == findings.analysis.asked.strength;
    let label =
        format!("of {}s{}", findings.noun(profile), if is_asked { "" } else { " (not required)" });
    let note = format!("{} of the {} that can occur", grouped(covered), grouped(feasible));
    tile(&format!("{}%", percent(covered, feasible)), &label, &note, is_bad)
}

fn tile(figure: &str, label: &str, note: &str, is_bad: bool) -> Markup {
    html! { div.tile { b.bad[is_bad] { (figure) } " " (label) div.muted { (note) } } }
}

struct Bar {
    label: &'static str,
    text: String,
    /// The logarithm of its rows, as their number may be past any float.
    digits: f64,
    is_own: bool,
}

fn size(findings: &Findings, suite: Option<&Suite>) -> Markup {
    let model = findings.model();
    let bar = |label, rows: usize, is_own| Bar {
        label,
        text: grouped(rows),
        digits: (rows as f64).log10(),
        is_own,
    };
    let mut bars = Vec::from_iter(suite.map(|suite| bar("Lower bound", suite.lower_bound, false)));
    let other = suite.filter(|_| findings.rows_file.is_some());
    bars.extend(other.map(|suite| bar("A generated suite", suite.rows.len(), false)));
    bars.push(bar("This suite", findings.rows.len(), true));
    let digits = model.parameters.iter().map(|p| (p.values.len() as f64).log10()).sum();
    let text = grouped(model.full_product());
    bars.push(Bar { label: "Full product", text, digits, is_own: false });

    // A product that would dwarf the rest runs off the scale instead.
    let suites = bars[..bars.len() - 1].iter().map(|bar| bar.digits).fold(0.0, f64::max);
    let scale = digits.clamp(suites, suites + 0.8);
    html! {
        section {
            h2 { "Size" }
            div.bars {
                @for bar in &bars {
                    @let width = 80.0 * 10f64.powf(bar.digits - scale).min(1.0);
                    span { (bar.label) }
                    div {
                        i.own[bar.is_own].endless[bar.digits > scale]
                            style={ "width:" (format!("{width:.1}")) "%" } {}
                        b { (bar.text) }
                    }
                }
            }
            p.muted {
                @if let Some(suite) = suite {
                    @if findings.is_complete() && findings.rows.len() <= suite.lower_bound {
                        "This suite is minimal: no complete suite has fewer rows. "
                    } @else {
                        "No complete suite has fewer rows than the lower bound. "
                    }
                }
                "The full product is every choice of values, before constraints."
            }
        }
    }
}
