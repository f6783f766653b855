//! Finds an unsatisfiable core: the constraints that are at fault when something cannot hold.

use super::program::{Exits, FAIL};
use super::rules::Rules;
use super::sat::{Lit, TooHard};
use super::variables::Variables;
use crate::cell::Cell;
use crate::{Condition, Error, Row};

/// A larger set is reported as the solver found it: each member costs a query, and nobody reads it.
const MOST_MINIMISED: usize = 500;

/// Gives each constraint a *switch*, a literal that the SAT solver may assume to turn it on.
pub(crate) struct CoreFinder {
    rules: Rules,
    variables: Variables,
    switches: Vec<Lit>,
}

impl CoreFinder {
    /// `given` always holds, and is never blamed.
    pub(crate) fn new(
        sizes: &[usize],
        given: &Condition,
        constraints: &[Condition],
    ) -> Result<Self, Error> {
        let conditions = std::iter::once(given).chain(constraints).map(|c| (c, Exits::HOLDS));
        let rules = Rules::new(sizes, conditions.collect())?;
        let mut variables = Variables::new();
        variables.require(&rules, rules.roots[0], Lit::TRUE);
        let switches: Vec<_> =
            rules.roots[1..].iter().map(|&root| switched(&mut variables, &rules, root)).collect();
        Ok(Self { rules, variables, switches })
    }

    /// Constraints that together leave `cells` in no row, and no longer do if any is removed.
    /// The cells must be in no row under all the constraints.
    pub(crate) fn minimal_set(&mut self, cells: &[Cell]) -> Result<Vec<usize>, TooHard> {
        let cells = self.variables.of_cells(&self.rules, cells);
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
        let excludes = !self.variables.sat.solve(&assumptions)?;
        if excludes {
            let failed = self.variables.sat.failed_assumptions();
            suspects.retain(|&index| failed.binary_search(&self.switches[index].0).is_ok());
        }
        Ok(excludes)
    }
}

fn switched(variables: &mut Variables, rules: &Rules, root: usize) -> Lit {
    let switch = variables.sat.fresh();
    variables.require(rules, root, switch);
    switch
}

/// The suspects that overflow or divide by zero in some row, each by its index and with such a
/// row. Rows in which a constraint is plainly false do not count.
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
    let mut variables = Variables::new();
    lenient.iter().for_each(|&root| variables.require(&rules, root, Lit::TRUE));
    let mut found = Vec::new();
    for (index, &root) in faults.iter().enumerate().filter(|&(_, &root)| root != FAIL) {
        let switch = switched(&mut variables, &rules, root);
        if variables.sat.solve(&[switch])? {
            let mut row = vec![0; sizes.len()];
            variables.read_row(&mut row);
            found.push((index, row));
        }
    }
    Ok(found)
}
