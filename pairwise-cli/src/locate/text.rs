//! A diagnosis, for a person.

use pairwise_core::{Diagnosis, Model, Suspect};

use crate::wording::{clause, count, grouped};

/// How many are listed without `--all`: of the suspects for one cause, and of the less likely.
const MOST_RIVALS: usize = 100;
const MOST_OTHERS: usize = 3;
/// A longer combination does not push the others' counts to the right.
const WIDEST: usize = 60;

/// `3 of 11 rows failed`.
pub fn failed_share(failed: usize, rows: usize) -> String {
    format!("{} of {} failed", grouped(failed), count(rows, "row"))
}

/// Whether more rows would say more. Many causes are often one that is larger, or chance.
pub fn is_ambiguous(diagnosis: &Diagnosis) -> bool {
    diagnosis.causes.len() > 2 || diagnosis.causes.iter().any(|cause| cause.suspects.len() > 1)
}

/// The strength at which the suspects would most likely be told apart.
pub fn telling_strength(diagnosis: &Diagnosis) -> usize {
    let sizes = diagnosis.causes.iter().map(|cause| cause.suspects[0].terms.len() + 1);
    sizes.max().unwrap_or(0).clamp(3, pairwise_core::limits::STRENGTH)
}

/// Whether a passing row, some of whose values are unknown, may hold a suspect.
type Doubt<'d> = &'d dyn Fn(&Suspect) -> bool;

/// The lines below the share that failed.
pub fn lines(
    model: &Model,
    diagnosis: &Diagnosis,
    lists_all: bool,
    is_doubted: Doubt,
) -> Vec<String> {
    let most = |most| if lists_all { usize::MAX } else { most };
    let (causes, failing) = (&diagnosis.causes, diagnosis.failing.len());
    let list = |suspects: &[Suspect], most| list(model, suspects, failing, most, is_doubted);
    let mut lines = Vec::new();
    for (index, cause) in causes.iter().enumerate() {
        let rivals = format!("the rows cannot tell these {} suspects apart", cause.suspects.len());
        let place = format!("cause {} of {}", index + 1, causes.len());
        let heading = match (causes.len(), cause.suspects.len()) {
            (1, 1) => None,
            (1, _) => Some(rivals),
            (_, 1) => Some(place),
            _ => Some(format!("{place}; {rivals}")),
        };
        lines.extend(headed(heading, list(&cause.suspects, most(MOST_RIVALS))));
    }
    if !diagnosis.others.is_empty() {
        let heading = "less likely, as each explains less or is longer".to_owned();
        lines.extend(headed(Some(heading), list(&diagnosis.others, most(MOST_OTHERS))));
    }
    lines.extend(notes(diagnosis));
    lines
}

fn headed(heading: Option<String>, lines: Vec<String>) -> Vec<String> {
    let Some(heading) = heading else { return lines };
    [format!("{heading}:")]
        .into_iter()
        .chain(lines.iter().map(|line| format!("  {line}")))
        .collect()
}

fn list(
    model: &Model,
    suspects: &[Suspect],
    failing: usize,
    most: usize,
    is_doubted: Doubt,
) -> Vec<String> {
    let shown = &suspects[..suspects.len().min(most)];
    let names: Vec<String> = shown.iter().map(|each| model.describe_terms(&each.terms)).collect();
    let widths = names.iter().map(|name| name.chars().count());
    let width = widths.filter(|&width| width <= WIDEST).max().unwrap_or(0);
    let line = |(suspect, name): (&Suspect, &String)| {
        let rows = match suspect.failing.len() {
            1 if failing == 1 => "the failing row".to_owned(),
            2 if failing == 2 => "both failing rows".to_owned(),
            held if held == failing => format!("all {} failing rows", grouped(held)),
            held => format!("{} of {} failing rows", grouped(held), grouped(failing)),
        };
        let passing = if is_doubted(suspect) { "and perhaps in a" } else { "in no" };
        format!("{name:width$}    in {rows}, {passing} passing row")
    };
    let rest = suspects.len() - shown.len();
    let more = (rest > 0).then(|| format!("and {} more (`--all`)", grouped(rest)));
    shown.iter().zip(&names).map(line).chain(more).collect()
}

fn notes(diagnosis: &Diagnosis) -> Vec<String> {
    let mut notes = Vec::new();
    let (unexplained, flaky) = (diagnosis.unexplained.len(), diagnosis.flaky.len());
    if unexplained > 0 && diagnosis.passing.is_empty() {
        notes.push("with no passing row to compare, no combination stands out".to_owned());
    } else if unexplained > 0 {
        let rows = clause(unexplained, "failing row", "is", "are");
        notes.push(format!("{rows} left unexplained: the failures follow no small pattern"));
    }
    if flaky > 0 {
        let rows = count(flaky, "row");
        notes.push(format!("note: {rows} both passed and failed, and so counted as neither"));
    }
    if !diagnosis.is_whole {
        notes.push(
            "note: the search stopped at its limit, so there may be more suspects".to_owned(),
        );
    }
    notes
}
