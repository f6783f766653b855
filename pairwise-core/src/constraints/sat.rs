//! The SAT solver, which settles what a repair cannot. No other module names its library.

use batsat::{Callbacks, ClauseKind, SolverInterface, SolverOpts, lbool};

use crate::{Diagnostic, Error, Kind};

pub(super) use batsat::Lit;

/// The literals of learnt clauses that each query may use freely.
const ALLOWANCE: u64 = 20_000;
/// What all of a solver's queries may use beyond their allowances.
const RESERVE: u64 = 1_500_000;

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

pub(super) struct Sat {
    sat: batsat::Solver<Budget>,
    reserve: u64,
    /// A literal that is always true.
    pub(super) truth: Lit,
}

impl Sat {
    pub(super) fn new() -> Self {
        let mut sat = batsat::Solver::new(SolverOpts::default(), Budget { left: 0 });
        let truth = Lit::new(sat.new_var_default(), true);
        sat.add_clause_reuse(&mut vec![truth]);
        Self { sat, reserve: RESERVE, truth }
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

    /// After a "yes": whether a literal is true in the solution.
    pub(super) fn is_true(&self, literal: Lit) -> bool {
        self.sat.value_lit(literal) == lbool::TRUE
    }
}
