//! Proves combinations infeasible without anything that a [`Solver`] has learnt.
//!
//! Generation skips whatever its solver calls infeasible, so a wrongly learnt exclusion would leave
//! a combination untested. Verification therefore takes no "no" from that solver.

use super::Solver;
use super::sat::Lit;
use super::variables::Variables;
use crate::cell::Cell;
use crate::random::Random;
use crate::{Condition, Error};

pub(crate) struct Prover {
    method: Method,
    assumptions: Vec<Lit>,
    /// Whether it has been asked about a feasible combination, as it never is for a complete suite.
    has_met_feasible: bool,
}

enum Method {
    /// A new SAT solver, which shares no reasoning with the repairs that find most exclusions.
    Clauses(Variables),
    /// A new [`Solver`], for arithmetic: intervals settle at once what a circuit may never.
    Repair(Option<Solver>),
}

impl Prover {
    /// `solver` was made from `conditions`.
    pub(crate) fn new(solver: &Solver, conditions: &[&Condition]) -> Result<Self, Error> {
        let method = if solver.has_calculations() {
            Method::Repair(Solver::new(solver.sizes(), conditions, &mut Random::new(0))?)
        } else {
            Method::Clauses(Variables::requiring(&solver.rules, &solver.rules.roots))
        };
        Ok(Self { method, assumptions: Vec::new(), has_met_feasible: false })
    }

    /// Whether some valid row holds the cells. `solver` is trusted only when it has such a row.
    pub(crate) fn allows(&mut self, solver: &mut Solver, cells: &[Cell]) -> Result<bool, Error> {
        let variables = match &mut self.method {
            Method::Clauses(variables) => variables,
            Method::Repair(Some(fresh)) => return Ok(fresh.allows(cells)?),
            Method::Repair(None) => return Ok(false),
        };
        // An incomplete suite may lack millions of combinations, and witnesses settle most at once.
        if self.has_met_feasible && solver.is_witnessed(cells) {
            return Ok(true);
        }
        self.assumptions.clear();
        let mut at = 0;
        while at < cells.len() {
            let Cell { column, value } = cells[at];
            if solver.component_of[column].is_some() {
                self.assumptions.push(variables.values(&solver.rules, column)[value]);
            }
            at += 1;
        }
        if !variables.sat.assume(&self.assumptions)? {
            return Ok(false);
        }
        if self.has_met_feasible && solver.allows(cells)? {
            return Ok(true);
        }
        let is_feasible = variables.sat.solve(&self.assumptions)?;
        self.has_met_feasible |= is_feasible;
        Ok(is_feasible)
    }

    /// A count of the steps spent so far, as [`Solver::work`] counts them.
    pub(crate) fn work(&self) -> u64 {
        match &self.method {
            Method::Clauses(variables) => variables.sat.trail.work / 8,
            Method::Repair(fresh) => fresh.as_ref().map_or(0, Solver::work),
        }
    }
}
