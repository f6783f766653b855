//! Coverage against the number of rows run.

use maud::{Markup, html};
use pairwise_core::Profile;

use crate::findings::Findings;
use crate::wording::{count, grouped};

const LEFT: f64 = 46.0;
const TOP: f64 = 12.0;
const WIDTH: f64 = 660.0;
const HEIGHT: f64 = 230.0;
const MOST_POINTS: usize = 660;
/// Up to this many rows, each gets a dot.
const MOST_DOTS: usize = 60;

pub fn render(findings: &Findings) -> Markup {
    let (analysis, rows) = (&findings.analysis, findings.rows.len());
    if rows == 0 {
        return html! {};
    }
    let series = [("asked", Some(&analysis.asked)), ("next", analysis.next.as_ref())];
    let series: Vec<_> = series.iter().filter_map(|&(class, p)| Some((class, p?))).collect();
    html! {
        section {
            h2 { "Coverage as the rows run" }
            div.split {
                svg.curve viewBox="0 0 730 284" role="img" aria-label="Coverage by rows run" {
                    (axes(rows))
                    @for (class, profile) in series.iter().rev() { g class=(class) { (line(profile)) } }
                }
                div {
                    @for (class, profile) in &series {
                        p.key { i class=(class) {} (findings.noun(profile)) "s" }
                    }
                    (milestones(findings))
                }
            }
        }
    }
}

fn x(run: usize, rows: usize) -> f64 {
    (10.0 * (LEFT + WIDTH * run as f64 / rows as f64)).round() / 10.0
}

fn y(share: f64) -> f64 {
    (10.0 * (TOP + HEIGHT * (1.0 - share))).round() / 10.0
}

fn axes(rows: usize) -> Markup {
    let steps = (0..).flat_map(|power| [1, 2, 5].map(|first| first * 10usize.pow(power)));
    let step = steps.into_iter().find(|step| step * 12 >= rows).unwrap_or(1);
    html! {
        @for quarter in 0..=4 {
            @let y = y(f64::from(quarter) / 4.0);
            line x1=(LEFT) x2=(LEFT + WIDTH) y1=(y) y2=(y) {}
            text x=(LEFT - 8.0) y=(y + 4.0) text-anchor="end" { (quarter * 25) "%" }
        }
        @for run in (0..=rows).step_by(step) {
            text x=(x(run, rows)) y=(TOP + HEIGHT + 18.0) text-anchor="middle" { (grouped(run)) }
        }
        text x=(LEFT + WIDTH / 2.0) y=(TOP + HEIGHT + 38.0) text-anchor="middle" { "rows run, in order" }
    }
}

/// How many combinations the first 0, 1, 2 and more rows cover.
fn totals(profile: &Profile) -> impl Iterator<Item = u64> {
    [&0].into_iter().chain(&profile.gains).scan(0, |total, gain| {
        *total += gain;
        Some(*total)
    })
}

fn line(profile: &Profile) -> Markup {
    let rows = profile.gains.len();
    let step = rows.div_ceil(MOST_POINTS);
    let shown = totals(profile).enumerate().filter(|&(run, _)| run % step == 0 || run == rows);
    let feasible = profile.coverage.feasible.max(1) as f64;
    let points: Vec<_> = shown.map(|(run, sum)| (x(run, rows), y(sum as f64 / feasible))).collect();
    html! {
        polyline points={ @for (x, y) in &points { (x) "," (y) " " } } {}
        @for (x, y) in points.iter().skip(1).filter(|_| rows <= MOST_DOTS) {
            circle cx=(x) cy=(y) r="3" {}
        }
    }
}

fn milestones(findings: &Findings) -> Markup {
    let asked = &findings.analysis.asked;
    html! {
        table.plain {
            tr { th { "Share of " (findings.noun(asked)) "s" } th.number { "After" } }
            @for goal in [50, 80, 95, 100] {
                @let run = totals(asked).position(|sum| sum * 100 >= goal * asked.coverage.feasible);
                tr {
                    td { (goal) "%" }
                    td.number { (run.map_or("never".to_owned(), |run| count(run, "row"))) }
                }
            }
        }
    }
}
