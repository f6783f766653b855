//! Runs the engine, and reports what it finds as compile errors.

use pairwise_core::internal::format::Spelling;
use pairwise_core::{Diagnostic, Effort, Kind, Model, Options, Place, Strength, Suite, internal};

use super::blame::Blamer;
use crate::ast::attribute::Origin;
use crate::bind::Spec;
use crate::error::{Errors, Reported};

pub struct Generator<'a> {
    pub spec: &'a Spec,
    pub errors: &'a mut Errors,
    pub blamer: Blamer<'a>,
    /// Whether values and outcome rules may be in no row, as `#[cfg]` may have left them so.
    is_tolerant: bool,
}

impl<'a> Generator<'a> {
    pub fn new(spec: &'a Spec, model: &'a Model, errors: &'a mut Errors) -> Self {
        Self { spec, errors, blamer: Blamer { spec, model, raised: None }, is_tolerant: false }
    }

    /// Fails if there are errors already, after adding any among the sound constraints that no
    /// further rule could mend.
    pub fn stop_after_errors(&mut self, model: &Model) -> Result<(), Reported> {
        if self.errors.check().is_ok() {
            return Ok(());
        }
        let model = Model::from_parts(model.parameters.clone(), model.constraints.clone());
        Err(match pairwise_core::generate(&model, &quick()) {
            Ok(suite) => self.report_unused(&suite),
            Err(error) => {
                self.report(error.diagnostics().iter().filter(|d| d.kind == Kind::Unsatisfiable))
            }
        })
    }

    /// Finds faults with every value present, so that they are the same in every build.
    pub fn tolerate_unused(&mut self, whole: &Model) -> Result<(), Reported> {
        let mut model = whole.clone();
        model.groups.clear();
        model.submodels.clear();
        let result = pairwise_core::generate(&model, &quick());
        let suite = result.map_err(|error| self.report(error.diagnostics()))?;
        self.report_unused(&suite);
        self.is_tolerant = true;
        self.errors.check()
    }

    /// Removes from the model any outcome rule that it tolerates.
    pub fn generate(&mut self, model: &mut Model, options: &Options) -> Result<Suite, Reported> {
        let deciders = self.spec.deciders();
        let generate =
            |model: &Model| internal::generate(model, options, self.blamer.raised, &deciders);
        let result = match self.is_tolerant {
            true => internal::without_unused_outcomes(model, &generate),
            false => generate(model),
        };
        let suite = result.map_err(|error| self.report(error.diagnostics()))?;
        if !self.is_tolerant {
            self.report_unused(&suite);
        }
        self.errors.check().map(|()| suite)
    }

    /// PICT prints `?` for a result that its rules leave open. A test would be given a guess.
    pub fn check_results(&mut self, model: &Model, suite: &Suite) -> Result<(), Reported> {
        let results =
            model.parameters.iter().enumerate().filter(|(_, parameter)| parameter.is_result);
        for (index, result) in results {
            if let Some(row) = Spelling::new(model, suite, None).first_open(index) {
                let row = &suite.rows[row];
                let inputs = row
                    .iter()
                    .copied()
                    .enumerate()
                    .filter(|&(p, _)| !model.parameters[p].is_result);
                let inputs = model.describe(&inputs.collect::<Vec<_>>());
                let message = format!("no rule decides `{}` when {inputs}", result.name);
                self.report([&Diagnostic::new(Kind::Model, message).at(Place::Parameter(index))]);
            }
        }
        self.errors.check()
    }

    /// A listed value that is in no row is an error. One in a file is not, as the file may serve others.
    fn report_unused(&mut self, suite: &Suite) -> Reported {
        let parameters = &self.spec.parameters;
        let is_listed = |place: &Place| match place {
            Place::Value(parameter, _) => parameters[*parameter].origin != Origin::File,
            _ => false,
        };
        let unused = suite.notices.iter().filter(|notice| notice.kind == Kind::UnusedValue);
        self.report(unused.filter(|notice| notice.places.iter().any(is_listed)))
    }

    fn report<'d>(&mut self, diagnostics: impl IntoIterator<Item = &'d Diagnostic>) -> Reported {
        for diagnostic in diagnostics.into_iter().take(Errors::MOST) {
            self.errors.push(self.blamer.error(diagnostic));
        }
        Reported
    }
}

/// The least work that still finds a model's faults.
fn quick() -> Options {
    Options::default().with_strength(Strength::Of(1)).with_effort(Effort::Fast)
}
