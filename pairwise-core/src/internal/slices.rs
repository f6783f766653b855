//! Suites in which each combination of some parameters, the *deciders*, has a complete suite of
//! the rest. The rows with one such combination are a *slice*. Slices share no row, so each is
//! generated on its own.

use super::without_unused_outcomes;
use crate::{
    Choice, Combination, Condition, Diagnostic, Effort, Error, Feasibility, Kind, Model, Options,
    Parameter, Strength, Suite, limits,
};

pub(super) fn generate(
    model: &Model,
    options: &Options,
    deciders: &[usize],
) -> Result<Suite, Error> {
    let explain = |error: Error| match error.diagnostics() {
        [fault] if fault.kind == Kind::TooManyRows => too_many_rows(model, deciders, fault),
        _ => error,
    };
    let is_open = |(index, parameter): &(usize, &Parameter)| {
        parameter.values.len() > 1 && !deciders.contains(index)
    };
    if model.parameters.iter().enumerate().filter(is_open).count() < 2 && model.submodels.is_empty()
    {
        // The slices are then every valid row, which is far quicker to ask for at once.
        let options = Options { strength: Strength::All, ..options.clone() };
        return crate::generate(model, &options).map_err(explain);
    }
    // This finds the faults and the notices, which a slice alone would get wrong.
    let whole = crate::generate(model, &Options { effort: Effort::Fast, ..options.clone() })?;
    let mut slicer = Slicer {
        model,
        options,
        feasibility: Feasibility::new(model)?,
        is_placed: vec![false; model.required.len()],
        suite: Suite { rows: Vec::new(), ..whole },
    };
    slicer.add(&mut Vec::new(), deciders).map_err(explain)?;
    Ok(slicer.suite)
}

fn too_many_rows(model: &Model, deciders: &[usize], fault: &Diagnostic) -> Error {
    let names = Vec::from_iter(deciders.iter().map(|&decider| &*model.parameters[decider].name));
    let message = format!(
        "{fault}, as each combination of `{}` gets a complete suite, since they may decide that \
         the test skips its work\nif fewer of them decide it, put the condition in a `let` and name \
         those in `early_return(..)`",
        names.join("`, `")
    );
    Diagnostic::new(fault.kind, message).into()
}

struct Slicer<'a> {
    model: &'a Model,
    options: &'a Options,
    feasibility: Feasibility,
    /// For each required row, whether a slice holds it.
    is_placed: Vec<bool>,
    suite: Suite,
}

impl Slicer<'_> {
    /// Adds every slice that has these cells, whatever its values of the `open` deciders.
    fn add(&mut self, cells: &mut Combination, open: &[usize]) -> Result<(), Error> {
        let [decider, rest @ ..] = open else { return self.add_slice(cells) };
        for value in 0..self.model.parameters[*decider].values.len() {
            cells.push((*decider, value));
            if self.feasibility.allows(cells)? {
                self.add(cells, rest)?;
            }
            cells.pop();
        }
        Ok(())
    }

    fn add_slice(&mut self, cells: &[Choice]) -> Result<(), Error> {
        let mut slice = Model { required: Vec::new(), ..self.model.clone() };
        for &(decider, value) in cells {
            slice.add_constraint(Condition::is(decider, value));
        }
        for (index, row) in self.model.required.iter().enumerate() {
            if !self.is_placed[index] && self.can_hold(cells, &row.cells)? {
                self.is_placed[index] = true;
                slice.required.push(row.clone());
            }
        }
        let generate = |slice: &Model| crate::generate(slice, self.options);
        self.suite.rows.append(&mut without_unused_outcomes(&mut slice, &generate)?.rows);
        match (self.suite.rows.len(), self.options.max_rows) {
            (rows, Some(cap)) if rows > cap => Err(limits::past_cap("at least ", rows, cap)),
            _ => Ok(()),
        }
    }

    fn can_hold(&mut self, slice: &[Choice], required: &[Choice]) -> Result<bool, Error> {
        let mut cells = slice.to_vec();
        for &(parameter, value) in required {
            match slice.iter().find(|&&(decider, _)| decider == parameter) {
                Some(&(_, fixed)) if fixed != value => return Ok(false),
                Some(_) => {}
                None => cells.push((parameter, value)),
            }
        }
        self.feasibility.allows(&cells)
    }
}
