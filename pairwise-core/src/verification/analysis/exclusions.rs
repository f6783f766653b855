//! The combinations that no valid row holds, and the constraints behind each.

use std::collections::HashSet;

use crate::cell::Cell;
use crate::constraints::{CoreFinder, Solver};
use crate::problem::constraints_and;
use crate::problem::explain::at_most_one_invalid;
use crate::problem::relation::Relation;
use crate::problem::subproblem::{self, Subproblem, Tier};
use crate::random::Random;
use crate::verification::walk::{Walker, Watcher};
use crate::verification::{MOST_LISTED, check_fit, valid_rows};
use crate::{Choice, Combination, Error, Model, Row, Strength, limits, sort};

/// The work that each size of combination may take, which is about a second when optimised.
const STEPS_FOR_A_SIZE: u64 = 1_000_000_000;
/// How many exclusions are traced to their constraints, times the constraints that each weighs.
const MOST_TRACING: usize = 200_000;

/// What a model's constraints rule out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exclusions {
    /// The smallest first. None holds another, or two invalid values.
    pub listed: Vec<Exclusion>,
    /// Whether those are all. The list stops at 10,000, or where the search would take long.
    pub is_whole: bool,
}

/// A combination that no valid row holds, though each part of it is in one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exclusion {
    /// Its values.
    pub combination: Combination,
    /// The indices of constraints that together exclude it, and do not if any is removed. Empty
    /// where there are too many exclusions to trace them all.
    pub constraints: Vec<usize>,
}

/// Lists the combinations, up to this strength, that the constraints rule out, including those
/// that they only imply. `rows` may be empty: they change nothing, but a suite saves much work.
///
/// # Errors
///
/// As for [`measure`](crate::measure).
pub fn exclusions(model: &Model, rows: &[Row], strength: Strength) -> Result<Exclusions, Error> {
    let random = &mut Random::new(0);
    let (relations, _) = subproblem::prepare(model, strength, random)?;
    check_fit(model, rows)?;
    let (valid, _) = valid_rows(model, rows);
    let given = at_most_one_invalid(model);
    let solver =
        Solver::new(&model.sizes(), &constraints_and(model, std::slice::from_ref(&given)), random)?;
    let solver = solver.expect("the model was found to have a valid row");
    let linked = linked_parts(&solver, &relations);
    let mut subproblem =
        [Subproblem { invalid: None, tiers: vec![Tier::new(vec![given.clone()], solver)] }];

    let mut found = Minimal { model, found: HashSet::new(), is_whole: true };
    for strength in 1..=limits::STRENGTH {
        let large_enough = linked.iter().filter(|part| part.strength >= strength);
        let relations: Vec<_> =
            large_enough.map(|part| Relation { strength, ..part.clone() }).collect();
        let mut walker = Walker::new(model, rows, Some(&mut found));
        walker.steps_left = STEPS_FOR_A_SIZE;
        found.is_whole &= walker.walk(&mut subproblem, &relations, &valid).is_ok();
        if !found.is_whole {
            break;
        }
    }

    let mut combinations = Vec::from_iter(found.found);
    sort::by(&mut combinations, &|a, b| (a.len(), a).cmp(&(b.len(), b)));
    let mut cores = CoreFinder::new(&model.sizes(), &given, &model.constraints)?;
    let exclusion = |(index, combination): (usize, Combination)| {
        let is_cheap = index * (model.constraints.len() + 50) < MOST_TRACING;
        let constraints =
            is_cheap.then(|| cores.minimal_set(&Cell::of(&combination)).ok()).flatten();
        Exclusion { combination, constraints: constraints.unwrap_or_default() }
    };
    let listed = combinations.into_iter().enumerate().map(exclusion).collect();
    Ok(Exclusions { listed, is_whole: found.is_whole })
}

/// Each relation's columns by component, as a minimal exclusion never spans two.
fn linked_parts(solver: &Solver, relations: &[Relation]) -> Vec<Relation> {
    let mut parts = Vec::new();
    for relation in relations {
        let mut linked = relation.columns.clone();
        linked.retain(|&column| solver.component_of(column).is_some());
        sort::by_key(&mut linked, |&column| solver.component_of(column));
        let components = linked.chunk_by(|&a, &b| solver.component_of(a) == solver.component_of(b));
        let part =
            |columns: &[usize]| Relation::new(columns.to_vec(), Strength::Of(relation.strength));
        parts.extend(components.map(part));
    }
    parts
}

/// Meets the infeasible combinations smallest first, and keeps those that hold no earlier one.
struct Minimal<'m> {
    model: &'m Model,
    found: HashSet<Combination>,
    is_whole: bool,
}

impl Watcher for Minimal<'_> {
    fn infeasible(&mut self, cells: &[Cell]) {
        let cells = Cell::to_combination(cells);
        let is_invalid = |&&(p, v): &&Choice| self.model.parameters[p].values[v].is_invalid;
        let part = |bits: usize| {
            let chosen = cells.iter().enumerate().filter(|(at, _)| bits >> at & 1 == 1);
            chosen.map(|(_, &cell)| cell).collect::<Combination>()
        };
        if !self.is_whole
            || cells.iter().any(|&cell| self.model.is_absent(cell))
            || cells.iter().filter(is_invalid).count() > 1
            || (1..1 << cells.len()).any(|bits| self.found.contains(&part(bits)))
        {
            return;
        }
        self.is_whole = self.found.len() < MOST_LISTED;
        if self.is_whole {
            self.found.insert(cells);
        }
    }
}
