//! Words the faults that only solving a model reveals, and names the constraints behind each.

use crate::cell::Cell;
use crate::constraints::{self, CoreFinder};
use crate::{
    Choice, Comparison, Condition, Diagnostic, Error, Fault, Kind, Model, Operator, Parameter,
    Place, Row, Term,
};

/// Past this many, faults are reported without their constraints, as each takes several queries.
const MOST_BLAMED: usize = 25;
/// The same for faults times constraints, since each query weighs them all.
const MOST_WEIGHED: usize = 5_000;

/// Fails if a condition overflows or divides by zero in a row that is otherwise valid.
pub(crate) fn arithmetic(model: &Model) -> Result<(), Error> {
    let constraints = model.constraints.iter().enumerate().map(|(i, c)| (Place::Constraint(i), c));
    let outcomes =
        model.outcomes.iter().enumerate().map(|(i, o)| (Place::Outcome(i), &o.condition));
    let (places, suspects): (Vec<Place>, Vec<&Condition>) =
        constraints.chain(outcomes).filter(|(_, condition)| condition.has_arithmetic()).unzip();
    if suspects.is_empty() {
        return Ok(());
    }
    let given = at_most_one_invalid(model);
    let constraints: Vec<&Condition> = model.constraints.iter().chain([&given]).collect();
    let diagnostic = |(index, row): (usize, Row)| {
        let fault = match suspects[index].evaluate(&row) {
            Err(Fault::DivisionByZero) => "divides by zero",
            _ => "overflows",
        };
        let cells: Vec<_> = suspects[index].parameters().into_iter().map(|p| (p, row[p])).collect();
        let message = if cells.is_empty() {
            format!("this {fault}")
        } else {
            format!("this {fault} when {}", model.describe(&cells))
        };
        Diagnostic::new(Kind::Arithmetic, message).at(places[index].clone())
    };
    let faults = constraints::find_faults(&model.sizes(), &constraints, &suspects)?;
    Error::from_any(faults.into_iter().map(diagnostic).collect())
}

/// The error for a model that has no valid row.
pub(crate) fn no_rows(model: &Model) -> Error {
    let message = |rules: &str| format!("no row satisfies {rules}");
    match Explainer::new(model).blame(Kind::Unsatisfiable, None, &[], &message) {
        Ok(diagnostic) => diagnostic.into(),
        Err(error) => error,
    }
}

/// Explains why some cells are in no valid row.
pub(crate) struct Explainer<'m> {
    model: &'m Model,
    /// Made when first needed.
    cores: Option<CoreFinder>,
    blamed: usize,
}

impl<'m> Explainer<'m> {
    pub(crate) fn new(model: &'m Model) -> Self {
        Self { model, cores: None, blamed: 0 }
    }

    pub(crate) fn unused_value(
        &mut self,
        parameter: usize,
        value: usize,
    ) -> Result<Diagnostic, Error> {
        let cell = [(parameter, value)];
        let words = self.model.describe(&cell);
        let message = |rules: &str| format!("`{words}` is in no row, because of {rules}");
        self.blame(Kind::UnusedValue, Some(Place::Value(parameter, value)), &cell, &message)
    }

    pub(crate) fn impossible_row(&mut self, index: usize) -> Result<Diagnostic, Error> {
        let model = self.model;
        let (cells, place) = (&model.required[index].cells, Place::Required(index));
        let is_invalid = |&(p, v): &Choice| model.parameters[p].values[v].is_invalid;
        let invalid: Vec<Choice> = cells.iter().copied().filter(is_invalid).collect();
        if invalid.len() > 1 {
            let message =
                format!("no row may hold two invalid values: {}", model.describe(&invalid));
            return Ok(Diagnostic::new(Kind::RequiredRow, message).at(place));
        }
        let message = |rules: &str| {
            format!("no valid row holds `{}`, because of {rules}", model.describe(cells))
        };
        self.blame(Kind::RequiredRow, Some(place), cells, &message)
    }

    /// Explains why no row without an invalid value holds the values marked as the base.
    pub(crate) fn impossible_base(mut self, cells: &[Choice]) -> Result<Diagnostic, Error> {
        let model = self.model;
        self.cores =
            Some(CoreFinder::new(&model.sizes(), &!model.is_invalid(), &model.constraints)?);
        let words = model.describe(cells);
        let message =
            |rules: &str| format!("no valid row holds the base `{words}`, because of {rules}");
        self.blame(Kind::Model, cells.first().map(|&(p, v)| Place::Value(p, v)), cells, &message)
    }

    fn blame(
        &mut self,
        kind: Kind,
        place: Option<Place>,
        cells: &[Choice],
        message: &dyn Fn(&str) -> String,
    ) -> Result<Diagnostic, Error> {
        let mut constraints = Vec::new();
        // The first fault is always traced, unless it is a value that a large model happens to fix.
        let traced = self.blamed + usize::from(kind == Kind::UnusedValue);
        if self.blamed < MOST_BLAMED && traced * self.model.constraints.len() < MOST_WEIGHED {
            self.blamed += 1;
            let model = self.model;
            let cores = match &mut self.cores {
                Some(cores) => cores,
                none => none.insert(CoreFinder::new(
                    &model.sizes(),
                    &at_most_one_invalid(model),
                    &model.constraints,
                )?),
            };
            constraints = cores.minimal_set(&Cell::of(cells))?;
        }
        let message = match constraints.len() {
            0 => message("the constraints"),
            1 => message("this constraint"),
            count => message(&format!("these {count} constraints together")),
        };
        let places = place.into_iter().chain(constraints.into_iter().map(Place::Constraint));
        Ok(places.fold(Diagnostic::new(kind, message), Diagnostic::at))
    }
}

pub(crate) fn at_most_one_invalid(model: &Model) -> Condition {
    let mut count = Term::Constant(0);
    for (parameter, Parameter { values, .. }) in model.parameters.iter().enumerate() {
        let numbers: Vec<i128> = values.iter().map(|value| value.is_invalid.into()).collect();
        if numbers.contains(&1) {
            count = count.apply(Operator::Add, Term::Lookup { parameter, numbers }, 0..=i128::MAX);
        }
    }
    Condition::compare(count, Comparison::LessOrEqual, Term::Constant(1))
}
