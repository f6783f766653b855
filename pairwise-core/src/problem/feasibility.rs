//! Questions about the valid rows of a model, for callers outside the generator.

use super::{constraints_and, explain, validate};
use crate::cell::Cell;
use crate::constraints::Solver;
use crate::random::Random;
use crate::{Choice, Condition, Error, Model, Row, Strength};

/// Answers which combinations a model's valid rows hold, and finds such rows.
///
/// A row is valid if it breaks no constraint and holds at most one invalid value. Answers are
/// remembered, so one of these is quick to ask many times. The same questions in the same order
/// always get the same rows.
///
/// ```
/// use pairwise_core::{Feasibility, Model};
///
/// let mut model = Model::new();
/// model.add_parameter("browser", ["Chrome", "Safari"]);
/// model.add_parameter("os", ["Linux", "MacOs"]);
/// model.add_parameter("language", ["en", "de"]);
/// model.add_constraint(model.is("browser", "Safari")?.implies(model.is("os", "MacOs")?));
///
/// let (safari, linux) = (model.find("browser", "Safari")?, model.find("os", "Linux")?);
/// let mut feasibility = Feasibility::new(&model)?;
/// assert!(!feasibility.allows(&[safari, linux])?);
/// assert_eq!(feasibility.nearest(&[0, 0, 1], &[safari])?, Some(vec![1, 1, 1]));
/// # Ok::<(), pairwise_core::Error>(())
/// ```
pub struct Feasibility {
    solver: Solver,
}

impl Feasibility {
    /// Prepares to answer for a model.
    ///
    /// # Errors
    ///
    /// When the model is faulty, has no valid row, or is past one of the [`limits`](crate::limits).
    pub fn new(model: &Model) -> Result<Self, Error> {
        Self::given(model, &[])?.ok_or_else(|| explain::no_rows(model))
    }

    /// Prepares to answer for the valid rows in which further conditions hold, if there are any.
    ///
    /// # Errors
    ///
    /// When the model or a condition is faulty, or past one of the [`limits`](crate::limits).
    pub fn given(model: &Model, conditions: &[Condition]) -> Result<Option<Self>, Error> {
        validate::model(model, Strength::Of(1))?;
        let (sizes, one_invalid) = (model.sizes(), explain::at_most_one_invalid(model));
        for condition in conditions {
            validate::condition(condition, &sizes)?;
        }
        let mut all = constraints_and(model, std::slice::from_ref(&one_invalid));
        all.extend(conditions);
        Ok(Solver::new(&sizes, &all, &mut Random::new(0))?.map(|solver| Self { solver }))
    }

    /// Whether some valid row holds the cells.
    ///
    /// # Errors
    ///
    /// When a cell is not the model's, two share a parameter, or the solver's budget runs out.
    pub fn allows(&mut self, cells: &[Choice]) -> Result<bool, Error> {
        validate::cells(cells, self.solver.sizes())?;
        Ok(self.solver.allows(&Cell::of(cells))?)
    }

    /// Some valid row that holds the cells, if any does.
    ///
    /// # Errors
    ///
    /// As for [`allows`](Self::allows).
    pub fn complete(&mut self, cells: &[Choice]) -> Result<Option<Row>, Error> {
        validate::cells(cells, self.solver.sizes())?;
        Ok(self.solver.row_holding(&Cell::of(cells))?)
    }

    /// The valid row that holds the cells and differs from `target` in the fewest others, if any
    /// holds them. `target` need not be valid. Where rules tie so many parameters together that
    /// the search for the fewest changes would take long, the row is merely near.
    ///
    /// # Errors
    ///
    /// As for [`allows`](Self::allows), and when `target` is not a row of the model.
    pub fn nearest(&mut self, target: &[usize], cells: &[Choice]) -> Result<Option<Row>, Error> {
        validate::row(target, self.solver.sizes())?;
        validate::cells(cells, self.solver.sizes())?;
        Ok(self.solver.nearest(target, &Cell::of(cells))?)
    }
}
