//! An incremental SAT solver, by conflict-driven clause learning.
//!
//! It follows MiniSat (Eén and Sörensson, "An Extensible SAT-solver", 2003). The engine needs three
//! things of it that libraries keep private: what a few assumptions imply, a say in each decision,
//! and speed at opt-level 0, for which the loops here index boxed slices by hand.

mod learning;
mod list;
mod queue;
mod trail;

use std::ops::{BitXor, Not};

use learning::Analysis;
pub(crate) use list::List;
use queue::Queue;
pub(crate) use trail::{FALSE, TRUE, Trail, UNKNOWN};

use crate::{Diagnostic, Error, Kind};

/// The literals of learnt clauses that each query may use freely.
const ALLOWANCE: u64 = 20_000;
/// What all of a solver's queries may use beyond their allowances.
const RESERVE: u64 = 1_500_000;
/// The conflicts before a query's first restart. Each interval is a tenth longer than the last.
const FIRST_RESTART: u64 = 100;

/// A variable or its negation. Variable `v` is `2 * v`, and its negation is `2 * v + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lit(pub(crate) u32);

impl Lit {
    /// The literal of the first variable, which every solver holds true.
    pub(crate) const TRUE: Self = Self(0);
}

impl Not for Lit {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Negates a literal if the `bool` is true.
impl BitXor<bool> for Lit {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, negate: bool) -> Self {
        Self(self.0 ^ negate as u32)
    }
}

/// The solver ran out of budget, so it is not known whether a row exists.
#[derive(Debug)]
pub(crate) struct TooHard;

impl From<TooHard> for Error {
    fn from(TooHard: TooHard) -> Self {
        let message = "the constraints are too hard for the solver to settle; look for rules that \
                       cannot all hold, such as more distinct parameters than there are values";
        Diagnostic::new(Kind::Limit, message).into()
    }
}

/// Steers a search towards a solution that the caller prefers.
pub(crate) trait Guide {
    fn advise(&mut self, trail: &Trail) -> Advice;

    /// A conflict has taken back some of the trail.
    fn restart(&mut self);
}

pub(crate) enum Advice {
    /// Make this unassigned literal true.
    Decide(Lit),
    /// Decide as the solver sees fit.
    Defer,
    /// The guide knows values for the unassigned variables that make the trail a solution.
    Stop,
}

/// How far a query goes once its assumptions hold.
enum Goal<'g> {
    Implications,
    Solution(Option<&'g mut dyn Guide>),
}

pub(crate) struct Sat {
    pub(crate) trail: Trail,
    queue: Queue,
    analysis: Analysis,
    /// The last query's assumptions. Each has a decision level of its own, so a query that starts
    /// with the same ones keeps what they implied.
    assumed: List,
    /// After a "no": the assumption that the earlier ones made false.
    failed: Option<Lit>,
    is_contradictory: bool,
    /// What is left of the budget, which starts at [`RESERVE`].
    pub(crate) reserve: u64,
}

impl Sat {
    pub(crate) fn new() -> Self {
        let mut sat = Self {
            trail: Trail::default(),
            queue: Queue::default(),
            analysis: Analysis::default(),
            assumed: List::default(),
            failed: None,
            is_contradictory: false,
            reserve: RESERVE,
        };
        let truth = sat.fresh();
        sat.add(&[truth]);
        sat
    }

    /// A new variable.
    pub(crate) fn fresh(&mut self) -> Lit {
        self.queue.add_variable();
        self.trail.add_variable()
    }

    /// Requires that one of these literals be true.
    pub(crate) fn add(&mut self, clause: &[Lit]) {
        self.backtrack(0);
        self.is_contradictory |= !self.trail.add_clause(clause);
    }

    /// Whether some solution has all the assumptions. If so it stays on the trail until the next
    /// query or clause.
    pub(crate) fn solve(&mut self, assumptions: &[Lit]) -> Result<bool, TooHard> {
        self.search(assumptions, Goal::Solution(None))
    }

    /// Like [`solve`](Self::solve), with the guide's decisions first.
    pub(crate) fn solve_guided(
        &mut self,
        assumptions: &[Lit],
        guide: &mut dyn Guide,
    ) -> Result<bool, TooHard> {
        self.search(assumptions, Goal::Solution(Some(guide)))
    }

    /// Puts the assumptions on the trail with what they imply by unit propagation. False proves
    /// that no solution has them all; true proves nothing.
    pub(crate) fn assume(&mut self, assumptions: &[Lit]) -> Result<bool, TooHard> {
        self.search(assumptions, Goal::Implications)
    }

    /// After a "yes": whether a literal is true.
    #[inline(always)]
    pub(crate) fn is_true(&self, literal: Lit) -> bool {
        self.trail.values[literal.0 as usize] == TRUE
    }

    /// After a "no": the assumptions that the proof used, in ascending order.
    pub(crate) fn failed_assumptions(&mut self) -> Vec<u32> {
        self.failed
            .map_or(Vec::new(), |failed| self.analysis.assumptions_behind(&self.trail, failed))
    }

    fn search(&mut self, assumptions: &[Lit], mut goal: Goal<'_>) -> Result<bool, TooHard> {
        self.replace_assumptions(assumptions);
        let mut budget = self.reserve + ALLOWANCE;
        let (mut conflicts, mut interval) = (0, FIRST_RESTART);
        while !self.is_contradictory {
            if let Some(conflict) = self.trail.propagate() {
                budget = budget.saturating_sub(self.learn(conflict) + 10);
                self.reserve = self.reserve.min(budget);
                if budget == 0 {
                    self.backtrack(0);
                    return Err(TooHard);
                }
                conflicts += 1;
                if conflicts == interval {
                    (conflicts, interval) = (0, interval + interval / 10);
                    self.backtrack(assumptions.len());
                    // A guide's fixed order can be far worse than one that follows the conflicts.
                    if let Goal::Solution(guide) = &mut goal {
                        *guide = None;
                    }
                }
                if let Goal::Solution(Some(guide)) = &mut goal {
                    guide.restart();
                }
            } else if self.trail.levels.len < assumptions.len() {
                let assumption = assumptions[self.trail.levels.len];
                if self.trail.values[assumption.0 as usize] == FALSE {
                    self.failed = Some(assumption);
                    return Ok(false);
                }
                self.trail.decide(assumption);
            } else {
                let Goal::Solution(guide) = &mut goal else { return Ok(true) };
                let advice = match guide {
                    Some(guide) => guide.advise(&self.trail),
                    None => Advice::Defer,
                };
                let next = match advice {
                    Advice::Decide(literal) => Some(literal),
                    Advice::Defer => self.queue.next(&self.trail),
                    Advice::Stop => None,
                };
                let Some(decision) = next else { return Ok(true) };
                self.trail.decide(decision);
            }
        }
        Ok(false)
    }

    fn replace_assumptions(&mut self, assumptions: &[Lit]) {
        let mut kept = 0;
        while kept < assumptions.len()
            && kept < self.assumed.len
            && self.assumed.items[kept] == assumptions[kept].0
        {
            kept += 1;
        }
        self.backtrack(kept);
        self.assumed.len = kept;
        while self.assumed.len < assumptions.len() {
            self.assumed.push(assumptions[self.assumed.len].0);
        }
        self.failed = None;
        if self.trail.is_cluttered() {
            self.backtrack(0);
            self.trail.forget_long_clauses();
        }
    }

    /// Learns a clause from a conflict, and jumps back to where it implies a literal. Returns its
    /// length.
    fn learn(&mut self, conflict: u32) -> u64 {
        if self.trail.levels.len == 0 {
            self.is_contradictory = true;
            return 0;
        }
        let level = self.analysis.analyze(&self.trail, conflict, &mut self.queue);
        self.backtrack(level);
        self.trail.add_learnt(self.analysis.learnt.as_slice());
        self.analysis.learnt.len as u64
    }

    #[inline(always)]
    fn backtrack(&mut self, level: usize) {
        if level < self.trail.levels.len {
            self.trail.backtrack(level, &mut self.queue);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    const VARIABLES: usize = 11;

    fn literals(random: &mut Random, count: usize) -> Vec<Lit> {
        (0..count).map(|_| Lit(2 + random.below(2 * VARIABLES) as u32)).collect()
    }

    fn holds(assignment: u32, literal: Lit) -> bool {
        (assignment >> (literal.0 / 2) ^ literal.0) & 1 == 1
    }

    #[test]
    fn answers_agree_with_trying_every_assignment() {
        let random = &mut Random::new(0);
        let (mut solved, mut searched) = (0, 0);
        for _ in 0..60 {
            let mut sat = Sat::new();
            (0..VARIABLES).for_each(|_| _ = sat.fresh());
            let mut solutions: Vec<u32> = (0..1 << VARIABLES).map(|bits| 2 * bits).collect();
            let mut assumptions = Vec::new();
            for round in 0..90 {
                let clause = literals(random, if round % 30 == 29 { 2 } else { 3 + round % 2 });
                sat.add(&clause);
                solutions.retain(|&solution| clause.iter().any(|&l| holds(solution, l)));
                if round % 16 == 0 {
                    sat.trail.forget_long_clauses();
                }
                // Successive queries share their first assumptions.
                for _ in 0..3 {
                    assumptions.truncate(random.below(3));
                    assumptions.extend(literals(random, round % 3));
                    let exists = |wanted: &[Lit]| {
                        solutions.iter().any(|&s| wanted.iter().all(|&l| holds(s, l)))
                    };
                    let is_plausible = sat.assume(&assumptions).unwrap();
                    assert!(is_plausible || !exists(&assumptions));
                    assert_eq!(sat.solve(&assumptions).unwrap(), exists(&assumptions));
                    if exists(&assumptions) {
                        let bit = |v: u32| u32::from(sat.is_true(Lit(2 * v))) << v;
                        let found: u32 = (1..=VARIABLES as u32).map(bit).sum();
                        assert!(solutions.contains(&found));
                        assert!(assumptions.iter().all(|&l| holds(found, l)));
                        solved += 1;
                    } else {
                        let core: Vec<Lit> =
                            sat.failed_assumptions().into_iter().map(Lit).collect();
                        assert!(!exists(&core) && core.iter().all(|l| assumptions.contains(l)));
                        searched += usize::from(is_plausible);
                    }
                }
            }
        }
        assert!(solved > 5_000 && searched > 25, "{solved} {searched}");
    }

    #[test]
    fn seven_pigeons_do_not_fit_six_holes() {
        let mut sat = Sat::new();
        let pigeons = [[(); 6]; 7].map(|holes| holes.map(|()| sat.fresh()));
        for (index, pigeon) in pigeons.iter().enumerate() {
            assert!(sat.solve(&[]).unwrap());
            sat.add(pigeon);
            for other in &pigeons[..index] {
                (0..6).for_each(|hole| sat.add(&[!pigeon[hole], !other[hole]]));
            }
        }
        assert!(!sat.solve(&[]).unwrap());
    }
}
