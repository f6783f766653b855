//! The valid rows of a model: which exist, and how to get from one to another.
//!
//! Nothing is derived up front. A question is answered from the rows and exclusions already known,
//! then by a short repair of a known row, and only then by the solver.

mod circuit;
mod component;
mod feasibility;
mod interval;
mod program;
mod repair;
mod rules;
mod solver;
mod unsat_core;

use component::Cluster;
use repair::Repairer;
use rules::Rules;

pub(crate) use repair::{Leeway, Verdict};
pub(crate) use solver::TooHard;
pub(crate) use unsat_core::{Blame, find_faults};

use crate::random::Random;
use crate::{Condition, Error, Row};

/// How many changes a repair tries before the solver is asked. One query costs about as much.
const ATTEMPTS_BEFORE_SOLVER: usize = 60;
/// How many changes the search for a nearest row tries at each distance.
const ATTEMPTS_AT_A_DISTANCE: usize = 20_000;

pub(crate) struct Space {
    rules: Rules,
    repairer: Repairer,
    clusters: Vec<Cluster>,
    cluster_of: Box<[Option<usize>]>,
    /// For each class, the witnesses of its cluster that hold it, as bits.
    holders: Box<[Vec<u64>]>,
    /// For each class, the classes known to share no valid row with it, as bits.
    clashes: Box<[Vec<u64>]>,
    /// For each column, the values that some valid row holds.
    live: Vec<Vec<usize>>,
    /// Some valid row.
    sample: Row,
    /// A row to work in. Only the columns of the cluster in hand mean anything.
    scratch: Row,
    unlocked: Box<[bool]>,
    random: Random,
}

impl Space {
    /// The rows over columns of these sizes in which every condition holds, or `None` if there
    /// are none.
    pub(crate) fn new<'c>(
        sizes: &[usize],
        conditions: impl IntoIterator<Item = &'c Condition>,
        random: &mut Random,
    ) -> Result<Option<Self>, Error> {
        let rules = Rules::split(sizes, conditions)?;
        if rules.roots.contains(&program::FAIL) {
            return Ok(None);
        }
        let (clusters, cluster_of) = component::partition(&rules);
        let mut space = Self {
            repairer: Repairer::new(&rules, random.fork()),
            clusters,
            cluster_of,
            holders: vec![Vec::new(); rules.class.len()].into(),
            clashes: vec![Vec::new(); rules.class.len()].into(),
            live: Vec::new(),
            sample: vec![0; sizes.len()],
            scratch: vec![0; sizes.len()],
            unlocked: vec![false; sizes.len()].into(),
            random: random.fork(),
            rules,
        };
        if !space.find_sample()? {
            return Ok(None);
        }
        space.find_live_values()?;
        Ok(Some(space))
    }

    /// How many values each column has, live or not.
    pub(crate) fn sizes(&self) -> &[usize] {
        &self.rules.program.sizes
    }

    /// The values of a column that some valid row holds.
    pub(crate) fn live(&self, column: usize) -> &[usize] {
        &self.live[column]
    }

    /// Columns with the same number here are linked by rules. A column with none is in no rule.
    pub(crate) fn cluster_of(&self, column: usize) -> Option<usize> {
        self.cluster_of[column]
    }

    /// Whether any rule links two columns.
    pub(crate) fn is_constrained(&self) -> bool {
        self.clusters.iter().any(|cluster| cluster.columns.len() > 1)
    }

    /// A count of the steps spent on rules so far.
    #[inline(always)]
    pub(crate) fn work(&self) -> u64 {
        self.repairer.work
    }

    /// Whether a valid row stays valid with one cell changed. The row comes back as it was.
    pub(crate) fn accepts(&mut self, row: &mut [usize], column: usize, value: usize) -> bool {
        let watchers = &*self.rules.watchers[self.rules.first_literal[column] + value];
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
    /// unchanged unless the verdict is `Repaired`.
    #[inline(always)]
    pub(crate) fn force(
        &mut self,
        row: &mut [usize],
        cells: &[(usize, usize)],
        leeway: &Leeway<'_>,
    ) -> Verdict {
        self.repairer.force(&self.rules, row, cells, &[], leeway)
    }

    /// The columns that the last [`force`](Self::force) changed, each with its value before.
    pub(crate) fn changes(&self) -> &[(usize, usize)] {
        self.repairer.changes()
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
        cells: &[(usize, usize)],
        locked: &[bool],
    ) -> Result<bool, TooHard> {
        let verdict = self.force(row, cells, &Leeway::new(locked, ATTEMPTS_BEFORE_SOLVER));
        if verdict != Verdict::Unknown {
            return Ok(verdict == Verdict::Repaired);
        }
        let is_kept = |&column: &usize| locked[column] && cells.iter().all(|cell| cell.0 != column);
        let kept = (0..row.len()).filter(is_kept).map(|column| (column, row[column]));
        let found = self.row_holding(&kept.chain(cells.iter().copied()).collect::<Vec<_>>())?;
        Ok(found.map(|found| row.copy_from_slice(&found)).is_some())
    }

    /// The valid row that holds `cells` and differs from `target` in the fewest other cells, or
    /// `None` if no valid row holds them. Where that search is too long, a row that is merely near.
    pub(crate) fn nearest(
        &mut self,
        target: &[usize],
        cells: &[(usize, usize)],
    ) -> Result<Option<Row>, TooHard> {
        let Some(guide) = self.row_holding(cells)? else { return Ok(None) };
        let mut row = target.to_vec();
        let mut locked = self.unlocked.clone();
        for &(column, value) in cells {
            (row[column], locked[column]) = (value, true);
        }
        for cluster in &self.clusters {
            let mut mend = |leeway: Leeway<'_>| {
                self.repairer.force(&self.rules, &mut row, &[], &cluster.columns, &leeway)
            };
            let leeway = Leeway::new(&locked, ATTEMPTS_AT_A_DISTANCE);
            let mut verdicts =
                (0..=cluster.columns.len()).map(|changes| mend(Leeway { changes, ..leeway }));
            if verdicts.find(|&verdict| verdict != Verdict::Impossible) != Some(Verdict::Repaired)
                && mend(Leeway { guide: &guide, attempts: 500, ..leeway }) != Verdict::Repaired
            {
                cluster.columns.iter().for_each(|&column| row[column] = guide[column]);
            }
        }
        Ok(Some(row))
    }
}
