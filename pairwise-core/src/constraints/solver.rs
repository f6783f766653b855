//! The SAT solver, which settles what a repair cannot. No other module names its library.

use std::collections::HashMap;

use batsat::{Callbacks, ClauseKind, SolverInterface, SolverOpts, lbool};

use super::circuit::Circuit;
use super::program::{FAIL, Node, PASS, Step};
use super::rules::Rules;
use crate::{Diagnostic, Error, Kind, sort};

pub(super) use batsat::Lit;

/// The literals of learnt clauses that each query may use freely.
const ALLOWANCE: u64 = 20_000;
/// What all of a solver's queries may use beyond their allowances.
const RESERVE: u64 = 1_500_000;
/// Past this length a clause is continued through a new variable.
const LONGEST_INLINED_CLAUSE: usize = 24;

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

struct Budget {
    left: u64,
}

impl Callbacks for Budget {
    fn on_new_clause(&mut self, clause: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.left = self.left.saturating_sub(clause.len() as u64 + 10);
        }
    }

    fn stop(&self) -> bool {
        self.left == 0
    }
}

pub(super) struct Solver {
    sat: batsat::Solver<Budget>,
    reserve: u64,
    /// A literal that is always true.
    pub(super) truth: Lit,
    /// For each column met so far, a literal for each value. The values of a class share one.
    columns: HashMap<usize, Vec<Lit>>,
}

impl Solver {
    pub(super) fn new() -> Self {
        let mut sat = batsat::Solver::new(SolverOpts::default(), Budget { left: 0 });
        let truth = Lit::new(sat.new_var_default(), true);
        sat.add_clause_reuse(&mut vec![truth]);
        Self { sat, reserve: RESERVE, truth, columns: HashMap::new() }
    }

    pub(super) fn fresh(&mut self) -> Lit {
        Lit::new(self.sat.new_var_default(), true)
    }

    pub(super) fn add(&mut self, mut clause: Vec<Lit>) {
        self.sat.add_clause_reuse(&mut clause);
    }

    /// Whether some row satisfies the clauses and the assumptions.
    pub(super) fn solve(&mut self, assumptions: &[Lit]) -> Result<bool, TooHard> {
        self.sat.cb_mut().left = self.reserve + ALLOWANCE;
        let answer = self.sat.solve_limited(assumptions);
        self.reserve = self.reserve.min(self.sat.cb().left);
        if answer == lbool::UNDEF { Err(TooHard) } else { Ok(answer == lbool::TRUE) }
    }

    /// After a "no": whether an assumption was among the reasons.
    pub(super) fn blames(&self, assumption: Lit) -> bool {
        self.sat.unsat_core_contains_lit(!assumption)
    }

    /// After a "yes": writes the row that was found, keeping each cell whose class fits.
    pub(super) fn read_row(&self, row: &mut [usize]) {
        let holds = |&literal: &Lit| self.sat.value_lit(literal) == lbool::TRUE;
        for (&column, values) in &self.columns {
            if !holds(&values[row[column]]) {
                row[column] = values.iter().position(holds).unwrap_or_default();
            }
        }
    }

    /// A literal for each of a column's values, true when the column has that value's class.
    pub(super) fn values(&mut self, rules: &Rules, column: usize) -> &[Lit] {
        if !self.columns.contains_key(&column) {
            let first = rules.first_literal[column];
            let classes = &rules.class[first..rules.first_literal[column + 1]];
            let founders: Vec<usize> =
                (first..).zip(classes).filter(|(l, c)| l == *c).map(|(l, _)| l).collect();
            let choices = self.exactly_one(founders.len());
            let literal = |class| choices[founders.partition_point(|founder| founder < class)];
            self.columns.insert(column, classes.iter().map(literal).collect());
        }
        &self.columns[&column]
    }

    fn exactly_one(&mut self, count: usize) -> Vec<Lit> {
        if count <= 2 {
            let first = if count == 1 { self.truth } else { self.fresh() };
            return vec![first, !first];
        }
        let choices: Vec<Lit> = (0..count).map(|_| self.fresh()).collect();
        self.add(choices.clone());
        // Pairwise within a run of a few, and one variable stands for all the runs before.
        let mut earlier = None;
        for run in choices.chunks(6) {
            let members: Vec<Lit> = run.iter().copied().chain(earlier).collect();
            let next = (run.last() != choices.last()).then(|| self.fresh());
            for (at, &member) in members.iter().enumerate() {
                members[..at].iter().for_each(|&other| self.add(vec![!member, !other]));
                next.into_iter().for_each(|next| self.add(vec![!member, next]));
            }
            earlier = next;
        }
        choices
    }

    /// Adds clauses which say that the rule at `root` passes, where `guard` is true.
    pub(super) fn require(&mut self, rules: &Rules, root: Node, guard: Lit) {
        let mut parents: HashMap<Node, usize> = HashMap::new();
        for node in rules.program.reachable(root) {
            let mut children = Vec::new();
            rules.program.for_each_child(node, &mut |child| children.push(child));
            children.sort_unstable();
            children.dedup();
            children.into_iter().for_each(|child| *parents.entry(child).or_default() += 1);
        }
        let mut passes_from: HashMap<Node, Lit> = HashMap::new();
        // Each entry says: unless one of these literals is true, a row passes from this node.
        let mut pending = vec![(vec![!guard], root)];
        while let Some((unless, node)) = pending.pop() {
            for (escapes, child) in self.branches(rules, node) {
                let mut clause = [unless.as_slice(), &escapes].concat();
                if child == FAIL {
                    self.add(clause);
                } else if parents[&child] == 1 && clause.len() < LONGEST_INLINED_CLAUSE {
                    pending.push((clause, child));
                } else {
                    clause.push(*passes_from.entry(child).or_insert_with(|| {
                        let passes = self.fresh();
                        pending.push((vec![!passes], child));
                        passes
                    }));
                    self.add(clause);
                }
            }
        }
    }

    /// Each way on from a node that does not pass at once: literals of which one is true unless a
    /// row goes that way, and where it leads.
    fn branches(&mut self, rules: &Rules, node: Node) -> Vec<(Vec<Lit>, Node)> {
        if node <= PASS {
            return if node == FAIL { vec![(Vec::new(), FAIL)] } else { Vec::new() };
        }
        let mut ways: Vec<(Lit, Node)> = match rules.program.step(node) {
            Step::Test { column, edges } => {
                let values = self.values(rules, column).iter();
                values.zip(edges).map(|(&value, &edge)| (value, edge as Node)).collect()
            }
            Step::Calculate(calculation) => {
                let cases = Circuit::new(self, rules).cases(calculation);
                cases.into_iter().zip(calculation.exits.all()).collect()
            }
        };
        sort::by_key(&mut ways, |&(case, child)| (child, case));
        ways.dedup();
        let shared = ways.chunk_by(|a, b| a.1 == b.1).filter(|same| same[0].1 != PASS);
        let branch = |same: &[(Lit, Node)]| match *same {
            [(only, child)] => (vec![!only], child),
            _ => {
                let others = ways.iter().filter(|way| way.1 != same[0].1);
                (others.map(|way| way.0).collect(), same[0].1)
            }
        };
        shared.map(branch).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_takes_exactly_one_class() {
        for count in [3, 6, 7, 20] {
            let mut solver = Solver::new();
            let choices = solver.exactly_one(count);
            let none: Vec<Lit> = choices.iter().map(|&choice| !choice).collect();
            assert!(!solver.solve(&none).unwrap());
            for (&first, &second) in
                choices.iter().flat_map(|a| choices.iter().map(move |b| (a, b)))
            {
                assert_eq!(solver.solve(&[first, second]).unwrap(), first == second);
            }
        }
    }
}
