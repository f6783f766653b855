//! The lists of the page: what is wrong, what the constraints exclude, and the model itself.

use maud::{Markup, html};
use pairwise_core::{Choice, Exclusions, Model, Value};

use crate::findings::Findings;
use crate::wording::{LONGEST_NAME, abridged, clause, count, grouped};

/// How many entries of a list are in view, and how many there are once it is unfolded.
const MOST_IN_VIEW: usize = 12;
const MOST_LISTED: usize = 2_000;

pub fn problems(findings: &Findings) -> Markup {
    let (model, asked) = (findings.model(), &findings.analysis.asked);
    let (broken, missing) = (findings.broken_rows().count(), findings.missing_count());
    let violations = asked.coverage.violations.iter().map(|violation| {
        html! {
            div { b { "Line " (findings.line(violation.row)) } " " (chips(model, &findings.culprits(violation))) }
            div.muted {
                @match violation.constraint {
                    Some(index) => code { (findings.rule(index).text) },
                    None => "No row may hold two invalid values.",
                }
            }
        }
    });
    let spare = findings.spare_rows();
    html! {
        @if broken > 0 {
            section.problem {
                h2 { (clause(broken, "row", "breaks", "break")) " a rule" }
                p.muted { "Such a row earns no credit for any of its values." }
                (list(violations, asked.coverage.violations.len() as u64, "pairs"))
            }
        }
        @if missing > 0 {
            section.problem {
                h2 { (clause(missing, &findings.noun(asked), "is", "are")) " missing" }
                (list(asked.coverage.missing.iter().map(|cells| chips(model, cells)), missing, "flow"))
            }
        }
        @if !spare.is_empty() {
            section {
                h2 { (clause(spare.len(), "row", "adds", "add")) " nothing" }
                p {
                    "The suite covers the same " (findings.noun(asked)) "s without "
                    @if spare.len() == 1 { "line " } @else { "all of lines " }
                    @for (at, &row) in spare.iter().take(50).enumerate() {
                        @if at > 0 { ", " }
                        (findings.line(row))
                    }
                    @if spare.len() > 50 { " and " (grouped(spare.len() - 50)) " more" }
                    "."
                }
            }
        }
    }
}

pub fn exclusions(findings: &Findings, exclusions: &Exclusions) -> Markup {
    let (model, listed) = (findings.model(), &exclusions.listed);
    let entries = listed.iter().map(|exclusion| {
        html! {
            div { (chips(model, &exclusion.combination)) }
            div.muted {
                @match *exclusion.constraints {
                    [] => {},
                    [only] => code { (findings.rule(only).text) },
                    ref several => {
                        "Implied by the constraints on lines "
                        @for (at, &index) in several.iter().enumerate() {
                            @if at > 0 { ", " }
                            (findings.rule(index).line)
                        }
                    },
                }
            }
        }
    });
    let most = count(findings.analysis.asked.strength, "value");
    html! {
        @if !model.constraints.is_empty() {
            section {
                h2 { "Excluded by the constraints" }
                p.muted {
                    @if listed.is_empty() && exclusions.is_whole {
                        "The constraints rule out no combination of up to " (most) "."
                    } @else {
                        (clause(listed.len(), "combination", "is", "are"))
                        " in no valid row, and so never tested. The list has the smallest, of up to "
                        (most) "; whatever includes one is excluded too."
                        @if !exclusions.is_whole { " There are too many to find them all." }
                    }
                }
                (list(entries, listed.len() as u64, "pairs"))
            }
        }
    }
}

pub fn model(findings: &Findings) -> Markup {
    let model = findings.model();
    let parameters = model.parameters.iter().map(|parameter| {
        html! {
            b { (parameter.name) }
            div {
                @for value in parameter.values.iter().take(100) { span.chip { (marked(value, &value.name)) } " " }
                @if parameter.values.len() > 100 { "and " (grouped(parameter.values.len() - 100)) " more" }
            }
        }
    });
    let constraints = (0..model.constraints.len()).map(|index| {
        let rule = findings.rule(index);
        html! { span.muted { "Line " (rule.line) } code { (rule.text) } }
    });
    html! {
        section {
            h2 { "Parameters" }
            (list(parameters, model.parameters.len() as u64, "terms"))
        }
        @if !model.constraints.is_empty() {
            section {
                h2 { "Constraints" }
                (list(constraints, model.constraints.len() as u64, "terms"))
            }
        }
    }
}

/// One of a value's names, marked if the value is invalid.
pub fn marked(value: &Value, name: &str) -> Markup {
    let name = abridged(name, LONGEST_NAME);
    html! { @if value.is_invalid { em title="an invalid value" { "~" (name) } } @else { (name) } }
}

fn chips(model: &Model, cells: &[Choice]) -> Markup {
    html! {
        @for &(parameter, value) in cells {
            @let parameter = &model.parameters[parameter];
            @let value = &parameter.values[value];
            span.chip { span.muted { (abridged(&parameter.name, LONGEST_NAME)) " =" } " " (marked(value, &value.name)) } " "
        }
    }
}

fn list(entries: impl Iterator<Item = Markup>, total: u64, class: &str) -> Markup {
    let entries: Vec<Markup> = entries.take(MOST_LISTED).collect();
    let (in_view, folded) = entries.split_at(entries.len().min(MOST_IN_VIEW));
    let items = |entries| html! { ul class=(class) { @for entry in entries { li { (entry) } } } };
    let unlisted = total - entries.len() as u64;
    html! {
        (items(in_view))
        @if !folded.is_empty() {
            details {
                summary { (grouped(total - in_view.len() as u64)) " more" }
                (items(folded))
                @if unlisted > 0 { p.muted { "and " (grouped(unlisted)) " that are not listed" } }
            }
        }
    }
}
