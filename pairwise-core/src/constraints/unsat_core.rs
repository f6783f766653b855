//! Finds which constraints are at fault when something cannot hold.

use super::program::{Exits, FAIL};
use super::rules::Rules;
use super::solver::{Lit, Solver, TooHard};
use crate::{Condition, Error, Row};

/// A larger set is reported as the solver found it: each member costs a query, and nobody reads it.
const MOST_MINIMISED: usize = 500;

/// Constraints that can each be switched off.
pub(crate) struct Blame {
    rules: Rules,
    solver: Solver,
    switches: Vec<Lit>,
}

impl Blame {
    /// `given` always holds, and is never blamed.
    pub(crate) fn new(
        sizes: &[usize],
        given: &Condition,
        constraints: &[Condition],
    ) -> Result<Self, Error> {
        let conditions = std::iter::once(given).chain(constraints).map(|c| (c, Exits::HOLDS));
        let rules = Rules::new(sizes, conditions.collect())?;
        let mut solver = Solver::new();
        solver.require(&rules, rules.roots[0], solver.truth);
        let switches =
            rules.roots[1..].iter().map(|&root| switched(&mut solver, &rules, root)).collect();
        Ok(Self { rules, solver, switches })
    }

    /// Constraints that together leave `cells` in no row, and no longer do if any is removed.
    /// The cells must be in no row under all the constraints.
    pub(crate) fn minimal_set(&mut self, cells: &[(usize, usize)]) -> Result<Vec<usize>, TooHard> {
        let cells: Vec<Lit> =
            cells.iter().map(|&(c, v)| self.solver.values(&self.rules, c)[v]).collect();
        let mut suspects: Vec<usize> = (0..self.switches.len()).collect();
        self.narrow(&cells, &[], &mut suspects)?;
        if suspects.len() > MOST_MINIMISED {
            return Ok(suspects);
        }
        let mut needed = Vec::new();
        while let Some(last) = suspects.pop() {
            if !self.narrow(&cells, &needed, &mut suspects)? {
                needed.push(last);
            }
        }
        needed.reverse();
        Ok(needed)
    }

    /// If these constraints already exclude the cells, keeps only the suspects that the proof used.
    fn narrow(
        &mut self,
        cells: &[Lit],
        needed: &[usize],
        suspects: &mut Vec<usize>,
    ) -> Result<bool, TooHard> {
        let switches = needed.iter().chain(&*suspects).map(|&index| self.switches[index]);
        let assumptions: Vec<Lit> = cells.iter().copied().chain(switches).collect();
        let excludes = !self.solver.solve(&assumptions)?;
        if excludes {
            suspects.retain(|&index| self.solver.blames(self.switches[index]));
        }
        Ok(excludes)
    }
}

fn switched(solver: &mut Solver, rules: &Rules, root: usize) -> Lit {
    let switch = solver.fresh();
    solver.require(rules, root, switch);
    switch
}

/// Each of `suspects` whose arithmetic has no result in some row that no constraint is false of,
/// with such a row.
pub(crate) fn find_faults(
    sizes: &[usize],
    constraints: &[&Condition],
    suspects: &[&Condition],
) -> Result<Vec<(usize, Row)>, Error> {
    let faults = suspects.iter().map(|&suspect| (suspect, Exits::FAULTS));
    if Rules::new(sizes, faults.clone().collect())?.roots.iter().all(|&root| root == FAIL) {
        return Ok(Vec::new());
    }
    let lenient = constraints.iter().map(|&constraint| (constraint, Exits::HOLDS_OR_FAULTS));
    let rules = Rules::new(sizes, faults.chain(lenient).collect())?;
    let (faults, lenient) = rules.roots.split_at(suspects.len());
    let mut solver = Solver::new();
    lenient.iter().for_each(|&root| solver.require(&rules, root, solver.truth));
    let mut found = Vec::new();
    for (index, &root) in faults.iter().enumerate().filter(|&(_, &root)| root != FAIL) {
        let switch = switched(&mut solver, &rules, root);
        if solver.solve(&[switch])? {
            let mut row = vec![0; sizes.len()];
            solver.read_row(&mut row);
            found.push((index, row));
        }
    }
    Ok(found)
}
