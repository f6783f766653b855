//! Reduces invalid values and outcomes to plain covering problems, each with rules of its own.
//!
//! The rows without an invalid value are one *family*, and the rows with each invalid value are
//! another. A family is covered in stages: first by ordinary rows, then by rows that may have each more
//! severe [`Outcome`](crate::Outcome) in turn. Each stage adds only what no earlier one could hold.

use super::{explain, validate};
use crate::constraints::Space;
use crate::problem::relation::{self, Layer};
use crate::random::Random;
use crate::{Condition, Error, Model, Strength, sort};

/// The rows that share one invalid value, or have none.
pub(crate) struct Family {
    pub(crate) invalid: Option<(usize, usize)>,
    /// Those that have a valid row, mildest first. Each one's rows include the earlier ones'.
    pub(crate) stages: Vec<Stage>,
}

pub(crate) struct Stage {
    /// What its rows satisfy besides the model's constraints.
    pub(crate) conditions: Vec<Condition>,
    pub(crate) space: Space,
}

impl Family {
    /// What the family's rows must hold of these layers, less its invalid value.
    pub(crate) fn share_of(&self, layers: &[Layer]) -> Vec<Layer> {
        match self.invalid {
            None => layers.to_vec(),
            Some((column, _)) => layers.iter().filter_map(|layer| layer.beside(column)).collect(),
        }
    }
}

impl Stage {
    /// Whether a valid row is one of this stage's.
    pub(crate) fn includes(&self, row: &[usize]) -> bool {
        self.conditions.iter().all(|condition| condition.holds(row))
    }
}

/// Checks a model, and works out what a complete suite must hold and which rows may hold it.
pub(crate) fn prepare(
    model: &Model,
    strength: Strength,
    random: &mut Random,
) -> Result<(Vec<Layer>, Vec<Family>), Error> {
    validate::model(model, strength)?;
    let layers = relation::of_model(model, strength);
    validate::size(&model.sizes(), &layers)?;
    explain::arithmetic(model)?;
    let families = families(model, random)?;
    if families.is_empty() {
        return Err(explain::no_rows(model));
    }
    Ok((layers, families))
}

/// The families that have a valid row, the one without invalid values first.
fn families(model: &Model, random: &mut Random) -> Result<Vec<Family>, Error> {
    let sizes = model.sizes();
    let mut families = Vec::new();
    for invalid in std::iter::once(None).chain(model.invalid_values().map(Some)) {
        let mut stages = Vec::new();
        for avoided in avoided_outcomes(model) {
            let conditions: Vec<Condition> = membership(model, invalid).chain(avoided).collect();
            if let Some(space) =
                Space::new(&sizes, model.constraints.iter().chain(&conditions), random)?
            {
                stages.push(Stage { conditions, space });
            }
        }
        if !stages.is_empty() {
            families.push(Family { invalid, stages });
        }
    }
    Ok(families)
}

/// That a row holds this invalid value and no other.
fn membership(model: &Model, invalid: Option<(usize, usize)>) -> impl Iterator<Item = Condition> {
    let own = invalid.map(|(parameter, value)| Condition::is(parameter, value));
    let others = model.parameters.iter().enumerate().filter(move |(index, parameter)| {
        invalid.is_none_or(|own| own.0 != *index) && parameter.values.iter().any(|v| v.is_invalid)
    });
    let valid =
        others.map(|(index, p)| Condition::matching(index, p.values.iter().map(|v| !v.is_invalid)));
    own.into_iter().chain(valid)
}

/// For each stage, the conditions that keep its rows from the outcomes of later ones.
fn avoided_outcomes(model: &Model) -> Vec<Vec<Condition>> {
    let mut rules: Vec<usize> = (0..model.outcomes.len()).collect();
    sort::by(&mut rules, &|&a, &b| model.severity(a).cmp(&model.severity(b)));
    rules.dedup_by_key(|rule| model.severity(*rule));
    let avoid = |mildest| {
        let avoided =
            (0..model.outcomes.len()).filter(|&r| model.severity(r) >= model.severity(mildest));
        avoided.map(|rule| !model.outcomes[rule].condition.clone()).collect()
    };
    rules.into_iter().map(avoid).chain([Vec::new()]).collect()
}
