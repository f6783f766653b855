//! What a suite must hold, worked out by listing every row.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pairwise_core::{Choice, Combination, Group, Model, Outcome, Row, Strength};

pub fn all_rows(model: &Model) -> Vec<Row> {
    model.parameters.iter().fold(vec![Vec::new()], |rows, parameter| {
        let extend =
            |row: Row| (0..parameter.values.len()).map(move |value| [&row[..], &[value]].concat());
        rows.into_iter().flat_map(extend).collect()
    })
}

pub fn valid_rows(model: &Model) -> Vec<Row> {
    all_rows(model).into_iter().filter(|row| is_valid(model, row)).collect()
}

pub fn is_valid(model: &Model, row: &[usize]) -> bool {
    model.constraints.iter().all(|constraint| constraint.holds(row))
        && invalid_columns(model, row).len() < 2
}

pub fn holds(row: &[usize], cells: &[Choice]) -> bool {
    cells.iter().all(|&(parameter, value)| row[parameter] == value)
}

/// Whether a row shows that an outcome rule does what it says.
pub fn tests_rule(model: &Model, index: usize, row: &[usize]) -> bool {
    let tested = model.outcomes[index].outcome;
    let mut met = (0..model.outcomes.len()).filter(|&i| model.outcomes[i].condition.holds(row));
    let is_hidden_by = |other: usize| match (tested, model.outcomes[other].outcome) {
        (Outcome::Ignored, _) => false,
        (_, Outcome::Ignored) => true,
        (Outcome::Rejected, _) => false,
        (_, outcome) => outcome == tested && other < index,
    };
    model.outcomes[index].condition.holds(row) && !met.any(is_hidden_by)
}

/// An outcome, and for a guard its place: an earlier one lets less of the test run.
type Severity = (Outcome, Reverse<usize>);

fn invalid_columns(model: &Model, row: &[usize]) -> Vec<usize> {
    (0..row.len()).filter(|&p| model.parameters[p].values[row[p]].is_invalid).collect()
}

/// Each combination that the valid ones among `rows` earn credit for, with the mildest outcome of
/// a row that does.
pub fn credits(
    model: &Model,
    strength: Strength,
    rows: &[Row],
) -> BTreeMap<Combination, Option<Severity>> {
    let sets = column_sets(model, strength);
    let mut credits = BTreeMap::new();
    for row in rows.iter().filter(|row| is_valid(model, row)) {
        let outcome = model
            .outcomes
            .iter()
            .enumerate()
            .filter(|(_, rule)| rule.condition.holds(row))
            .map(|(i, rule)| {
                (rule.outcome, Reverse(i * usize::from(rule.outcome == Outcome::Returns)))
            })
            .max();
        let invalid = invalid_columns(model, row);
        for set in sets.iter().filter(|set| invalid.iter().all(|column| set.contains(column))) {
            let mildest =
                credits.entry(set.iter().map(|&p| (p, row[p])).collect()).or_insert(outcome);
            *mildest = outcome.min(*mildest);
        }
    }
    credits
}

fn column_sets(model: &Model, strength: Strength) -> Vec<Vec<usize>> {
    let count = model.parameters.len();
    let strength_of =
        |group: &Group| group.strength.unwrap_or(strength).among(group.parameters.len());
    let inside =
        |set: &[usize], group: &Group| set.iter().filter(|p| group.parameters.contains(p)).count();
    let is_wanted = |set: &Vec<usize>| {
        let mut groups = model.groups.iter().chain(&model.submodels);
        groups.any(|group| inside(set, group) == set.len() && set.len() == strength_of(group))
            || set.len() == strength.among(count)
                && model.submodels.iter().all(|s| inside(set, s) <= strength_of(s))
    };
    let subsets =
        (1..1u32 << count).map(|bits| (0..count).filter(|p| bits >> p & 1 == 1).collect());
    subsets.filter(is_wanted).collect()
}
