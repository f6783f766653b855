//! Covers a whole model, as a series of problems for the engine.

use super::context::{Context, problem};
use super::engine::{self, Solution};
use super::submodels::{self, Configurations};
use crate::cell::Cell;
use crate::constraints::Solver;
use crate::model::holds;
use crate::problem::relation::Relation;
use crate::problem::{Problem, constraints_and};
use crate::{Error, Model, Row, bounds, limits, verification};

/// Rows that cover a model.
pub(crate) struct Cover {
    pub(crate) rows: Vec<Row>,
    pub(crate) lower_bound: usize,
    /// The indices of the required rows that no valid row holds.
    pub(crate) impossible: Vec<usize>,
    /// Whether some of the rows were too many to shrink.
    pub(crate) is_unshrunk: bool,
}

/// The rows that one tier of one subproblem adds.
struct Part {
    subproblem: usize,
    tier: usize,
    /// For a part that crosses configurations, the solver for the tier's rows that keep to them.
    configured: Option<Solver>,
    solution: Solution,
}

struct Coverer<'m, 'j> {
    model: &'m Model,
    context: Context<'j>,
    /// The required rows that no part has taken yet.
    pending: Vec<usize>,
    parts: Vec<Part>,
}

pub(crate) fn cover(model: &Model, mut context: Context<'_>) -> Result<Cover, Error> {
    if let Some(cover) = already_complete(model, &mut context)? {
        return Ok(cover);
    }
    let (relations, pending) = (context.relations, (0..model.required.len()).collect());
    let mut coverer = Coverer { model, context, pending, parts: Vec::new() };
    let configurations = match *model.submodels {
        [] => None,
        _ => Some(submodels::choose(model, &mut coverer.context)?),
    };
    for subproblem in 0..coverer.context.subproblems.len() {
        for tier in 0..coverer.context.subproblems[subproblem].tiers.len() {
            if let Some(configurations) = &configurations {
                coverer.cross(subproblem, tier, configurations)?;
            }
            coverer.add_part(subproblem, tier, None, relations)?;
        }
    }
    if coverer.context.persists {
        coverer.persist()?;
    }
    Ok(coverer.finish())
}

/// The required rows, if they are a complete suite of a model with sub-models. Crossing asks for
/// more than completeness does, and would add to them.
fn already_complete(model: &Model, context: &mut Context<'_>) -> Result<Option<Cover>, Error> {
    if model.submodels.is_empty() || model.required.is_empty() {
        return Ok(None);
    }
    let (mut rows, mut impossible, width) = (Vec::new(), Vec::new(), model.parameters.len());
    let mut partial = Vec::new();
    'required: for (index, required) in model.required.iter().enumerate() {
        let cells = Cell::of(&required.cells);
        for tier in context.subproblems.iter_mut().flat_map(|subproblem| &mut subproblem.tiers) {
            if tier.solver.allows(&cells)? {
                if cells.len() == width {
                    rows.push(tier.solver.feasible_row(&cells)?);
                } else {
                    partial.push(&required.cells);
                }
                continue 'required;
            }
        }
        impossible.push(index);
    }
    let is_complete = !rows.is_empty()
        && partial.iter().all(|cells| rows.iter().any(|row| holds(row, cells)))
        && verification::count(model, context.subproblems, context.relations, &rows)?.is_complete();
    Ok(is_complete.then(|| Cover {
        lower_bound: plain_bound(model, context, &rows),
        rows,
        impossible,
        is_unshrunk: false,
    }))
}

/// A bound from a complete suite of a model with sub-models. Other configurations might need fewer
/// rows, so only the plain relations bound them.
fn plain_bound(model: &Model, context: &Context<'_>, rows: &[Row]) -> usize {
    let (subproblem, tier) = (&context.subproblems[0], &context.subproblems[0].tiers[0]);
    let mut ordinary = rows.to_vec();
    ordinary.retain(|row| tier.includes(row));
    let relations = subproblem.share_of(context.relations);
    bounds::from_rows(
        &tier.solver,
        &problem(model, context.options, &tier.solver, relations),
        &ordinary,
    )
}

impl Coverer<'_, '_> {
    /// Combines the configurations with the other parameters. Rules between two sub-models can
    /// keep them from some feasible combination, which is then left to the tier's plain part.
    fn cross(
        &mut self,
        subproblem: usize,
        tier: usize,
        configurations: &Configurations,
    ) -> Result<(), Error> {
        let of_tier = &self.context.subproblems[subproblem].tiers[tier].conditions;
        let mut conditions = constraints_and(self.model, of_tier);
        conditions.extend(&configurations.links);
        let Some(solver) = Solver::new(&configurations.sizes, &conditions, self.context.random)?
        else {
            return Ok(());
        };
        // Crossing has no relation on a member, so it would ask nothing of a member's invalid value.
        let is_member = |cell: Cell| {
            self.model.submodels.iter().any(|submodel| submodel.parameters.contains(&cell.column))
        };
        let is_plain = self.context.subproblems[subproblem].invalid.is_some_and(is_member);
        let relations = if is_plain { self.context.relations } else { &configurations.relations };
        self.add_part(subproblem, tier, Some(solver), relations)
    }

    fn add_part(
        &mut self,
        subproblem: usize,
        tier: usize,
        mut configured: Option<Solver>,
        relations: &[Relation],
    ) -> Result<(), Error> {
        let relations = self.context.subproblems[subproblem].share_of(relations);
        let is_crossing = configured.is_some();
        let peers = if self.context.subproblems[subproblem].invalid.is_some() {
            self.context.subproblems.len()
        } else {
            1
        };
        let solver = configured
            .as_mut()
            .unwrap_or(&mut self.context.subproblems[subproblem].tiers[tier].solver);
        let mut required = Vec::new();
        for index in std::mem::take(&mut self.pending) {
            let cells = Cell::of(&self.model.required[index].cells);
            if solver.allows(&cells)? { required.push(cells) } else { self.pending.push(index) }
        }
        let earlier = self.parts.iter().filter(|part| {
            part.subproblem == subproblem && (!is_crossing || part.configured.is_some())
        });
        let mut given: Vec<Row> = earlier.flat_map(|part| part.solution.rows()).collect();
        given.iter_mut().for_each(|row| row.truncate(solver.sizes().len()));
        let problem = Problem {
            given,
            required,
            peers,
            ..problem(self.model, self.context.options, solver, relations)
        };
        let others: usize = self.parts.iter().map(|part| part.solution.len()).sum();
        let keep_going = &mut |rows| (self.context.keep_going)(others + rows);
        let solution = engine::solve(
            solver,
            problem,
            self.context.options.effort,
            self.context.random,
            keep_going,
        )?;
        // The first part has checked its own size, for which it may have a higher limit.
        if others > 0 && solution.len() > 0 {
            limits::check_rows(others + solution.len(), solver.sizes().len(), None)?;
        }
        self.parts.push(Part { subproblem, tier, configured, solution });
        Ok(())
    }

    /// Shrinks the parts in turn. Later parts stay complete, as a part always covers just the
    /// combinations that its rules allow.
    fn persist(&mut self) -> Result<(), Error> {
        let mut is_improvable = true;
        while is_improvable
            && (self.context.keep_going)(self.parts.iter().map(|part| part.solution.len()).sum())
        {
            is_improvable = false;
            for part in &mut self.parts {
                let plain = &mut self.context.subproblems[part.subproblem].tiers[part.tier].solver;
                is_improvable |=
                    part.solution.improve(part.configured.as_mut().unwrap_or(plain))?;
            }
        }
        Ok(())
    }

    fn finish(self) -> Cover {
        let (mut rows, mut lower_bound, mut is_unshrunk) = (Vec::new(), 0, false);
        for Part { subproblem, tier, mut configured, solution } in self.parts {
            let plain = &mut self.context.subproblems[subproblem].tiers[tier].solver;
            lower_bound += solution.lower_bound();
            is_unshrunk |= solution.is_unshrunk;
            rows.append(&mut solution.finish(configured.as_mut().unwrap_or(plain)));
        }
        rows.iter_mut().for_each(|row| row.truncate(self.model.parameters.len()));
        if !self.model.submodels.is_empty() {
            lower_bound = plain_bound(self.model, &self.context, &rows);
        }
        Cover { rows, lower_bound, impossible: self.pending, is_unshrunk }
    }
}
