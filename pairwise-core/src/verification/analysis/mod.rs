//! Where a suite's coverage comes from: by row, by pair of parameters, and at the next strength.

mod exclusions;

pub use exclusions::{Exclusion, Exclusions, exclusions};

use super::packed::Packed;
use super::walk::{Walker, Watcher};
use super::{Coverage, check_fit, valid_rows};
use crate::bits::ones;
use crate::cell::pair_index;
use crate::cell::{Cell, Numbering};
use crate::model::holds;
use crate::problem::relation::{self, Relation};
use crate::problem::subproblem::{self, Subproblem};
use crate::problem::validate;
use crate::random::Random;
use crate::{Condition, Error, Model, Row, Strength, limits, sort};

/// The work that the next strength may take, which is a few tenths of a second when optimised.
const STEPS_FOR_NEXT: u64 = 400_000_000;
/// Each round of the search for redundant rows is a walk. Few suites need more than five.
const MOST_ROUNDS: usize = 30;

/// What some rows cover, in detail.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The coverage at the strength that was asked for.
    pub asked: Profile,
    /// The coverage at one strength more, unless there is none or it would take long to measure.
    pub next: Option<Profile>,
    /// Valid rows that can be removed, all together, without losing a combination, a required row
    /// or the last row of an outcome rule. Of two equal rows, it is the later.
    pub redundant: Vec<usize>,
}

/// The coverage at one strength.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// The number of parameters in each combination, outside any group.
    pub strength: usize,
    /// What [`measure`](super::measure) gives.
    pub coverage: Coverage,
    /// For each row, how many combinations it is the first to cover.
    pub gains: Vec<u64>,
    pairs: Vec<Share>,
}

/// A part of some combinations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    /// How many the rows hold.
    pub covered: u32,
    /// How many some valid row could hold.
    pub feasible: u32,
}

impl Profile {
    /// The coverage of the combinations that involve both of two different parameters. Those of
    /// more than [`limits::STRENGTH`] parameters are left out.
    pub fn between(&self, first: usize, second: usize) -> Share {
        if first == second { Share::default() } else { self.pairs[pair_index(first, second)] }
    }
}

/// Measures any rows against a model, as [`measure`](super::measure) does, and in more detail.
///
/// ```
/// use pairwise_core::{Model, Strength, analyze};
///
/// let mut model = Model::new();
/// model.add_parameter("os", ["Linux", "Windows"]);
/// model.add_parameter("bits", ["32", "64"]);
/// let analysis = analyze(&model, &[vec![0, 0], vec![1, 1], vec![0, 1]], Strength::Of(1))?;
/// assert_eq!(analysis.asked.gains, [2, 2, 0]);
/// assert_eq!(analysis.redundant, [2]);
/// assert_eq!(analysis.next.unwrap().coverage.missing, [[(0, 1), (1, 0)]]);
/// # Ok::<(), pairwise_core::Error>(())
/// ```
///
/// # Errors
///
/// As for [`measure`](super::measure).
pub fn analyze(model: &Model, rows: &[Row], strength: Strength) -> Result<Analysis, Error> {
    analyze_open(model, rows, &[], &[], strength)
}

/// Like [`analyze`], where `open` has for each row the parameters whose cells cover nothing.
/// `witnesses` are any other valid rows. They change nothing, but show at once that what they hold is feasible.
///
/// # Errors
///
/// As for [`analyze`].
pub fn analyze_open(
    model: &Model,
    rows: &[Row],
    open: &[Vec<usize>],
    witnesses: &[Row],
    strength: Strength,
) -> Result<Analysis, Error> {
    let (relations, mut subproblems) = subproblem::prepare(model, strength, &mut Random::new(0))?;
    for tier in subproblems.iter_mut().flat_map(|subproblem| &mut subproblem.tiers) {
        for row in witnesses {
            if tier.includes(row) {
                tier.solver.remember(row);
            }
        }
    }
    check_fit(model, rows)?;
    let (valid, violations) = valid_rows(model, rows);
    let mut subject = Subject { model, rows, open, valid, subproblems };
    let strength = strength.among(model.parameters.len());
    let (mut asked, is_needed) = subject.profile(strength, &relations, u64::MAX)?;
    let redundant = subject.redundant(&relations, is_needed)?;
    let mut next = subject.next(strength + 1);
    next.iter_mut().for_each(|next| next.coverage.violations.clone_from(&violations));
    asked.coverage.violations = violations;
    Ok(Analysis { asked, next, redundant })
}

struct Subject<'s> {
    model: &'s Model,
    rows: &'s [Row],
    open: &'s [Vec<usize>],
    valid: Vec<usize>,
    subproblems: Vec<Subproblem>,
}

impl Subject<'_> {
    /// Also says, for each row, whether it alone holds some combination.
    fn profile(
        &mut self,
        strength: usize,
        relations: &[Relation],
        steps: u64,
    ) -> Result<(Profile, Vec<bool>), Error> {
        let mut watcher = Pairs {
            numbering: Numbering::new(&self.model.sizes()),
            shares: vec![Share::default(); pair_index(0, self.model.parameters.len())],
            credits: Credits::new(self.rows.len()),
        };
        let mut walker = Walker::new(self.model, self.rows, Some(&mut watcher));
        (walker.open, walker.steps_left) = (self.open, steps);
        let coverage = walker.walk(&mut self.subproblems, relations, &self.valid)?;
        let Credits { gains, is_sole } = watcher.credits;
        Ok((Profile { strength, coverage, gains, pairs: watcher.shares }, is_sole))
    }

    fn next(&mut self, strength: usize) -> Option<Profile> {
        if strength > self.model.parameters.len().min(limits::STRENGTH) {
            return None;
        }
        let relations = relation::of_model(self.model, Strength::Of(strength));
        validate::size(&self.model.sizes(), &relations).ok()?;
        Some(self.profile(strength, &relations, STEPS_FOR_NEXT).ok()?.0)
    }

    /// Walks the rows with the needed ones first, and drops those that then gain nothing. That
    /// leaves more of the rest needed, and each round drops at least the last row that is not.
    fn redundant(
        &mut self,
        relations: &[Relation],
        mut is_needed: Vec<bool>,
    ) -> Result<Vec<usize>, Error> {
        self.mark_demanded(&mut is_needed);
        let (mut kept, mut redundant) = (self.valid.clone(), Vec::new());
        for round in 0..MOST_ROUNDS {
            if kept.iter().all(|&row| is_needed[row]) {
                break;
            }
            // A row that was kept for coming early is often covered by those that came later.
            if round > 0 {
                kept.reverse();
            }
            sort::by_key(&mut kept, |&row| !is_needed[row]);
            let mut credits = Credits::new(self.rows.len());
            let mut walker = Walker::new(self.model, self.rows, Some(&mut credits));
            walker.open = self.open;
            walker.walk(&mut self.subproblems, relations, &kept)?;
            is_needed.iter_mut().zip(credits.is_sole).for_each(|(needed, sole)| *needed |= sole);
            redundant
                .extend(kept.extract_if(.., |row| !is_needed[*row] && credits.gains[*row] == 0));
        }
        redundant.sort_unstable();
        Ok(redundant)
    }

    /// Marks a row for each required row and each outcome rule, one already needed if it can.
    fn mark_demanded(&self, is_needed: &mut [bool]) {
        let mut mark = |meets: &dyn Fn(&Row) -> bool| {
            let holders = self.valid.iter().copied().filter(|&row| meets(&self.rows[row]));
            if let Some(row) = holders.min_by_key(|&row| !is_needed[row]) {
                is_needed[row] = true;
            }
        };
        for required in &self.model.required {
            mark(&|row| holds(row, &required.cells));
        }
        for rule in 0..self.model.outcomes.len() {
            let is_met =
                |demand: &Condition| self.valid.iter().any(|&r| demand.holds(&self.rows[r]));
            if let Some(demand) = self.model.demands(rule).into_iter().find(is_met) {
                mark(&|row| demand.holds(row));
            }
        }
    }
}

/// What each row contributes.
struct Credits {
    gains: Vec<u64>,
    is_sole: Vec<bool>,
}

impl Credits {
    fn new(rows: usize) -> Self {
        Self { gains: vec![0; rows], is_sole: vec![false; rows] }
    }
}

impl Watcher for Credits {
    fn wants_unheld(&self) -> bool {
        false
    }

    fn held(&mut self, _stem: &[Cell], ends: &[u64], rows: Packed<'_>) {
        for (word, &ends) in ends.iter().enumerate().filter(|&(_, &ends)| ends != 0) {
            let (mut once, mut twice) = (0, 0);
            for row in 0..rows.len {
                let held = rows.bits(row)[word] & ends;
                if held & !once != 0 {
                    self.gains[index_in_suite(rows, row)] += u64::from((held & !once).count_ones());
                }
                (once, twice) = (once | held, twice | once & held);
                if twice == ends {
                    break;
                }
            }
            if twice != ends {
                let is_sole = |&row: &usize| rows.bits(row)[word] & ends & !twice != 0;
                (0..rows.len)
                    .filter(is_sole)
                    .for_each(|row| self.is_sole[index_in_suite(rows, row)] = true);
            }
        }
    }
}

#[inline(always)]
fn index_in_suite(rows: Packed<'_>, row: usize) -> usize {
    rows.data[row * (rows.words + 1) + rows.words] as usize
}

/// What each pair of parameters has and lacks, besides what each row contributes.
struct Pairs {
    numbering: Numbering,
    shares: Vec<Share>,
    credits: Credits,
}

impl Pairs {
    /// Adds to the share of `column` with each of the cells' columns.
    fn add(&mut self, cells: &[Cell], column: usize, covered: u32, feasible: u32) {
        for cell in cells {
            let share = &mut self.shares[pair_index(cell.column, column)];
            share.covered += covered;
            share.feasible += feasible;
        }
    }

    fn add_within(&mut self, cells: &[Cell], covered: u32, feasible: u32) {
        (1..cells.len()).for_each(|at| self.add(&cells[..at], cells[at].column, covered, feasible));
    }
}

impl Watcher for Pairs {
    fn held(&mut self, stem: &[Cell], ends: &[u64], rows: Packed<'_>) {
        self.credits.held(stem, ends, rows);
        if stem.len() < limits::STRENGTH {
            let mut count = 0;
            ones(ends).for_each(|bit| {
                self.add(stem, self.numbering.cells[bit].column, 1, 1);
                count += 1;
            });
            self.add_within(stem, count, count);
        }
    }

    fn missing(&mut self, cells: &[Cell]) {
        if cells.len() <= limits::STRENGTH {
            self.add_within(cells, 0, 1);
        }
    }
}
