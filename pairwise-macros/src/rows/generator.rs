//! Runs the engine, and reports what it finds as compile errors.

use pairwise_core::internal::format::Spelling;
use pairwise_core::{Diagnostic, Effort, Kind, Model, Options, Place, Strength, Suite, internal};

use super::blame::Blamer;
use crate::ast::attribute::Origin;
use crate::bind::Spec;
use crate::error::{Errors, Reported};
use crate::lower::Translation;

pub struct Generator<'a> {
    pub spec: &'a Spec,
    pub errors: &'a mut Errors,
    pub blamer: Blamer<'a>,
    deciders: &'a [usize],
    /// Whether values and outcome rules may be in no row, as `#[cfg]` may have left them so.
    is_tolerant: bool,
}

impl<'a> Generator<'a> {
    pub fn new(spec: &'a Spec, translation: &'a Translation, errors: &'a mut Errors) -> Self {
        let blamer = Blamer { spec, model: &translation.model, raised: None };
        Self { spec, errors, blamer, deciders: &translation.skips.deciders, is_tolerant: false }
    }

    /// Fails if there are errors already. It first adds those that mending them could not cure, such as
    /// sound constraints that contradict each other, so that the user sees all at once.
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

    /// Reports the unused values of the whole model, which are the same in every build. From then on a
    /// value or an outcome rule in no row is let pass, as it may be one that this build leaves out.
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

    /// An outcome rule that is in no row, and is let pass, is removed from the model.
    pub fn generate(&mut self, model: &mut Model, options: &Options) -> Result<Suite, Reported> {
        let generate =
            |model: &Model| internal::generate(model, options, self.blamer.raised, self.deciders);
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

    /// A listed value that is in no row is an error. A file or a type may serve other tests, so a file's
    /// value is not, and nor is a type's that one constraint plainly leaves out.
    fn report_unused(&mut self, suite: &Suite) -> Reported {
        let is_mistake = |notice: &&Diagnostic| {
            let [Place::Value(parameter, _), ref rules @ ..] = *notice.places else {
                return false;
            };
            let parameter = &self.spec.parameters[parameter];
            let written = rules.iter().filter(|rule| self.blamer.quote(rule).is_some());
            notice.kind == Kind::UnusedValue
                && match parameter.origin {
                    Origin::File => false,
                    Origin::Derived => written.count() > 1,
                    _ => true,
                }
        };
        self.report(Vec::from_iter(suite.notices.iter().filter(is_mistake)))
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
