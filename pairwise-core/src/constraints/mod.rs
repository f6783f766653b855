//! The constraint solver: which valid rows exist, and how to get from one to another.
//!
//! Deriving every implied exclusion up front can take for ever, so nothing is derived until it is
//! asked for. The first of these that can answers a question:
//!
//! 1. [`witnesses`]: the valid rows and the exclusions that are already known.
//! 2. [`repair`]: a short backtracking search from a known row.
//! 3. [`sat`]: a SAT solver, on an [`encoding`] of the constraints as clauses.

mod circuit;
mod component;
mod encoding;
mod interval;
mod program;
mod prover;
mod repair;
mod rules;
pub(crate) mod sat;
mod sum;
mod unsat_core;
mod variables;
mod witnesses;

use component::Component;
use repair::Repairer;
use rules::Rules;
use sat::{Lit, Sat};
use variables::Variables;

pub(crate) use prover::Prover;
pub(crate) use repair::{Repair, RepairOptions};
pub(crate) use sat::TooHard;
pub(crate) use unsat_core::{CoreFinder, find_faults};

use crate::cell::{Cell, Numbering};
use crate::random::Random;
use crate::{Condition, Error, Row};

/// How many changes a repair tries before the SAT solver is asked. One query costs about as much.
const ATTEMPTS_BEFORE_SAT: usize = 60;
/// How many changes the search for a nearest row tries at each distance.
const ATTEMPTS_AT_A_DISTANCE: usize = 20_000;

/// Answers questions about the rows in which some conditions hold, which it calls *valid*.
///
/// Cells that are passed together are in different columns.
pub(crate) struct Solver {
    rules: Rules,
    repairer: Repairer,
    components: Vec<Component>,
    component_of: Box<[Option<usize>]>,
    /// For each class, the witnesses of its component that hold it, as bits.
    holders: Box<[Vec<u64>]>,
    /// For each class, the classes known to share no valid row with it, as bits.
    clashes: Box<[Vec<u64>]>,
    /// For each column, its *live* values: those that some valid row holds.
    live: Vec<Vec<usize>>,
    /// Some valid row.
    sample: Row,
    /// A row to work in. Only the columns of the component being asked about mean anything.
    scratch: Row,
    unlocked: Box<[bool]>,
    random: Random,
}

impl Solver {
    /// A solver for columns of these sizes, or `None` if no row satisfies the conditions.
    pub(crate) fn new(
        sizes: &[usize],
        conditions: &[&Condition],
        random: &mut Random,
    ) -> Result<Option<Self>, Error> {
        let rules = Rules::split(sizes, conditions)?;
        if rules.roots.contains(&program::FAIL) {
            return Ok(None);
        }
        let (components, component_of) = component::partition(&rules);
        let mut solver = Self {
            repairer: Repairer::new(&rules, random.fork()),
            components,
            component_of,
            holders: vec![Vec::new(); rules.class.len()].into(),
            clashes: vec![Vec::new(); rules.class.len()].into(),
            live: Vec::new(),
            sample: vec![0; sizes.len()],
            scratch: vec![0; sizes.len()],
            unlocked: vec![false; sizes.len()].into(),
            random: random.fork(),
            rules,
        };
        if !solver.find_sample()? {
            return Ok(None);
        }
        solver.find_live_values()?;
        Ok(Some(solver))
    }

    /// How many values each column has, live or not.
    pub(crate) fn sizes(&self) -> &[usize] {
        &self.rules.program.sizes
    }

    pub(crate) fn numbering(&self) -> &Numbering {
        &self.rules.numbering
    }

    /// The values of a column that some valid row holds.
    pub(crate) fn live(&self, column: usize) -> &[usize] {
        &self.live[column]
    }

    /// Columns with the same number here are linked by rules. A column with none is in no rule.
    pub(crate) fn component_of(&self, column: usize) -> Option<usize> {
        self.component_of[column]
    }

    /// The most rules that any one of a column's values can break.
    pub(crate) fn rule_count(&self, column: usize) -> usize {
        let first = &self.rules.numbering.first;
        let watchers = &self.rules.watchers[first[column]..first[column + 1]];
        watchers.iter().map(|roots| roots.len()).max().unwrap_or(0)
    }

    /// Whether any rule links two columns.
    pub(crate) fn is_constrained(&self) -> bool {
        self.components.iter().any(|component| component.columns.len() > 1)
    }

    /// Whether some rule has arithmetic that is calculated for each row.
    pub(crate) fn has_calculations(&self) -> bool {
        self.rules.program.has_calculations()
    }

    /// The rules as clauses in a new SAT solver, and the literal of each cell by its number.
    pub(crate) fn clauses(&self) -> (Sat, Vec<Lit>) {
        let mut variables = Variables::distinct(self.sizes());
        for &root in &self.rules.roots {
            variables.require(&self.rules, root, Lit::TRUE);
        }
        let literals = variables.of_cells(&self.rules, &self.rules.numbering.cells);
        (variables.sat, literals)
    }

    /// A count of the steps spent on rules so far.
    #[inline(always)]
    pub(crate) fn work(&self) -> u64 {
        self.repairer.work
    }

    /// Whether a valid row stays valid with one cell changed. The row comes back as it was.
    pub(crate) fn accepts(&mut self, row: &mut [usize], column: usize, value: usize) -> bool {
        let watchers = &*self.rules.watchers[self.rules.numbering.first[column] + value];
        let before = row[column];
        row[column] = value;
        // Indexed by hand, as the search calls this at every step.
        let mut passed = 0;
        while passed < watchers.len()
            && self.rules.program.passes(watchers[passed], row, &mut self.repairer.work)
        {
            passed += 1;
        }
        row[column] = before;
        passed == watchers.len()
    }

    /// Puts `cells` into a valid row and keeps it valid, if a short search finds how. The row is
    /// unchanged unless the repair is done.
    #[inline(always)]
    pub(crate) fn force(
        &mut self,
        row: &mut [usize],
        cells: &[Cell],
        options: &RepairOptions<'_>,
    ) -> Repair {
        self.repairer.force(&self.rules, row, cells, &[], options)
    }

    /// The cells that the last [`force`](Self::force) replaced.
    pub(crate) fn replaced(&self) -> &[Cell] {
        self.repairer.replaced()
    }

    /// Takes back the last [`force`](Self::force).
    pub(crate) fn undo(&mut self, row: &mut [usize]) {
        self.repairer.undo(row);
    }

    /// Like [`force`](Self::force), but it fails only when no valid row holds both `cells` and the
    /// row's locked cells.
    pub(crate) fn insist(
        &mut self,
        row: &mut [usize],
        cells: &[Cell],
        locked: &[bool],
    ) -> Result<bool, TooHard> {
        let repair = self.force(row, cells, &RepairOptions::new(locked, ATTEMPTS_BEFORE_SAT));
        if repair != Repair::Unknown {
            return Ok(repair == Repair::Done);
        }
        let mut wanted = Vec::new();
        for column in 0..row.len() {
            if locked[column] && cells.iter().all(|cell| cell.column != column) {
                wanted.push(Cell::new(column, row[column]));
            }
        }
        wanted.extend_from_slice(cells);
        let Some(found) = self.row_holding(&wanted)? else { return Ok(false) };
        row.copy_from_slice(&found);
        Ok(true)
    }

    /// The valid row that holds `cells` and differs from `target` in the fewest other cells, or
    /// `None` if no valid row holds them. Where that search is too long, a row that is merely near.
    pub(crate) fn nearest(
        &mut self,
        target: &[usize],
        cells: &[Cell],
    ) -> Result<Option<Row>, TooHard> {
        let Some(guide) = self.row_holding(cells)? else { return Ok(None) };
        let mut row = target.to_vec();
        let mut locked = self.unlocked.clone();
        for &Cell { column, value } in cells {
            (row[column], locked[column]) = (value, true);
        }
        for Component { columns, .. } in &self.components {
            let mut repair = |options: RepairOptions<'_>| {
                self.repairer.force(&self.rules, &mut row, &[], columns, &options)
            };
            // Iterative deepening: the first repair that succeeds has the fewest changes.
            let mut options = RepairOptions::new(&locked, ATTEMPTS_AT_A_DISTANCE);
            let mut shortest = Repair::Impossible;
            for changes in 0..=columns.len() {
                shortest = repair(RepairOptions { changes, ..options });
                if shortest != Repair::Impossible {
                    break;
                }
            }
            (options.guide, options.attempts) = (&guide, 500);
            if shortest != Repair::Done && repair(options) != Repair::Done {
                columns.iter().for_each(|&column| row[column] = guide[column]);
            }
        }
        Ok(Some(row))
    }
}
