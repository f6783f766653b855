//! Reduces invalid values and outcomes to plain covering problems, each with rules of its own.
//!
//! The rows without an invalid value are one *subproblem*, and the rows with each invalid value are
//! another. A subproblem is covered in *tiers*: first by ordinary rows, then by rows that may have
//! each more severe [`Outcome`](crate::Outcome) in turn. Each tier adds only what no earlier one
//! could hold.

use super::{constraints_and, explain, validate};
use crate::cell::Cell;
use crate::constraints::{Prover, Solver};
use crate::problem::relation::{self, Relation};
use crate::random::Random;
use crate::{Condition, Error, Model, Strength, sort};

/// The rows that share one invalid value, or have none.
pub(crate) struct Subproblem {
    pub(crate) invalid: Option<Cell>,
    /// Those that have a valid row, mildest first. Each one's rows include the earlier ones'.
    pub(crate) tiers: Vec<Tier>,
}

pub(crate) struct Tier {
    /// What its rows satisfy besides the model's constraints.
    pub(crate) conditions: Vec<Condition>,
    pub(crate) solver: Solver,
    /// Made when verification first needs it.
    prover: Option<Prover>,
}

impl Subproblem {
    /// What the subproblem's rows must hold of these relations. With an invalid value, that is the
    /// combinations that include it, each less that cell.
    pub(crate) fn share_of(&self, relations: &[Relation]) -> Vec<Relation> {
        match self.invalid {
            None => relations.to_vec(),
            Some(Cell { column, .. }) => {
                relations.iter().filter_map(|relation| relation.beside(column)).collect()
            }
        }
    }
}

impl Tier {
    /// `solver` is for the model's constraints and these conditions.
    pub(crate) fn new(conditions: Vec<Condition>, solver: Solver) -> Self {
        Self { conditions, solver, prover: None }
    }

    /// Whether one of this tier's rows could hold the cells. A "no" is proved afresh.
    pub(crate) fn verify(&mut self, model: &Model, cells: &[Cell]) -> Result<bool, Error> {
        let prover = match &mut self.prover {
            Some(prover) => prover,
            none => {
                none.insert(Prover::new(&self.solver, &constraints_and(model, &self.conditions))?)
            }
        };
        prover.allows(&mut self.solver, cells)
    }

    /// A count of the steps spent on rules so far.
    pub(crate) fn work(&self) -> u64 {
        self.solver.work() + self.prover.as_ref().map_or(0, Prover::work)
    }

    /// Whether a valid row is one of this tier's.
    pub(crate) fn includes(&self, row: &[usize]) -> bool {
        self.conditions.iter().all(|condition| condition.holds(row))
    }
}

/// Checks a model, and works out what a complete suite must hold and which rows may hold it.
pub(crate) fn prepare(
    model: &Model,
    strength: Strength,
    random: &mut Random,
) -> Result<(Vec<Relation>, Vec<Subproblem>), Error> {
    validate::model(model, strength)?;
    let relations = relation::of_model(model, strength);
    validate::size(&model.sizes(), &relations)?;
    explain::arithmetic(model)?;
    let subproblems = subproblems(model, random)?;
    if subproblems.is_empty() {
        return Err(explain::no_rows(model));
    }
    Ok((relations, subproblems))
}

/// The subproblems that have a valid row, the one without invalid values first.
fn subproblems(model: &Model, random: &mut Random) -> Result<Vec<Subproblem>, Error> {
    let sizes = model.sizes();
    let mut subproblems = Vec::new();
    for invalid in
        std::iter::once(None).chain(model.invalid_values().map(|(p, v)| Some(Cell::new(p, v))))
    {
        let mut tiers = Vec::new();
        for avoided in avoided_outcomes(model) {
            let conditions: Vec<Condition> = membership(model, invalid).chain(avoided).collect();
            if let Some(solver) = Solver::new(&sizes, &constraints_and(model, &conditions), random)?
            {
                tiers.push(Tier::new(conditions, solver));
            }
        }
        if !tiers.is_empty() {
            subproblems.push(Subproblem { invalid, tiers });
        }
    }
    Ok(subproblems)
}

/// That a row holds this invalid value and no other.
fn membership(model: &Model, invalid: Option<Cell>) -> impl Iterator<Item = Condition> {
    let held = invalid.map(|cell| Condition::is(cell.column, cell.value));
    let others = model.parameters.iter().enumerate().filter(move |(index, parameter)| {
        invalid.is_none_or(|cell| cell.column != *index)
            && parameter.values.iter().any(|v| v.is_invalid)
    });
    let valid =
        others.map(|(index, p)| Condition::matching(index, p.values.iter().map(|v| !v.is_invalid)));
    held.into_iter().chain(valid)
}

/// For each tier, the conditions that keep its rows from the outcomes of later ones.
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
