//! Chooses the rows: runs the engine, minding the plan, `#[cfg]` and the environment.

mod blame;
mod enabled;
mod plan;

use pairwise_core::{
    Effort, Kind, Model, Options, Place, RequiredRow, Row, Strategy, Strength, Suite,
};

use crate::attribute::Origin;
use crate::environment::{Environment, Requests};
use crate::error::{Errors, Reported};
use crate::spec::Spec;
use blame::Blamer;
use enabled::Enabled;
pub use plan::Plan;

/// The most tests that one function becomes, unless `max_tests` says otherwise.
const DEFAULT_MAX_TESTS: usize = 5_000;

pub struct Rows {
    /// The model without the values that `#[cfg]` removed.
    pub model: Model,
    /// Rows of that model.
    pub suite: Suite,
    pub tests: Vec<Test>,
    pub plan: Option<Plan>,
}

/// One row, in terms of what the user wrote.
pub struct Test {
    /// For each parameter, the index of a value and of the form whose turn it is.
    pub cells: Vec<(usize, usize)>,
    /// The indices of the outcome rules that hold in it.
    pub outcomes: Vec<usize>,
}

pub fn choose(
    spec: &Spec,
    model: &Model,
    requests: &Requests,
    environment: &Environment,
    errors: &mut Errors,
) -> Result<Rows, Reported> {
    let declared = options(spec);
    let raised = requests.strength.filter(|&strength| strength > covered_strength(&declared));
    let mut generator = Generator { spec, blamer: Blamer { spec, model, raised: None }, errors };
    let enabled = Enabled::of(spec, generator.errors);
    if generator.errors.check().is_err() {
        return Err(generator.check_constraints(model));
    }

    let mut plan = None;
    let mut pinned = None;
    if let Some(setting) = &spec.settings.plan {
        let (file, suite) =
            plan::follow(&setting.value, model, &declared, requests, environment, &mut generator)?;
        (plan, pinned) = (Some(file), Some(suite));
    } else if !enabled.is_all() {
        // Faults are found with every value present, so that they are the same in every build.
        let quick =
            Options { strength: Strength::Of(1), effort: Effort::Fast, ..Options::default() };
        generator.generate(
            &Model { groups: Vec::new(), submodels: Vec::new(), ..model.clone() },
            &quick,
        )?;
    }

    let mut reduced = enabled.model(model);
    let mut options = Options { seed: requests.seed.unwrap_or(declared.seed), ..declared };
    let mut generate = |model: &mut Model, options: &Options, raised| {
        generator.blamer.raised = raised;
        if enabled.is_all() {
            generator.generate(model, options)
        } else {
            generator.generate_leniently(model, options)
        }
    };
    let suite = match pinned {
        Some(suite) if enabled.is_all() && raised.is_none() => suite,
        _ => {
            let kept: Option<Vec<RequiredRow>> = match pinned {
                Some(suite) => {
                    Some(suite.rows.iter().map(|row| enabled.cells(row)).map(optional).collect())
                }
                None if raised.is_some() && options.strategy != Strategy::Covering => {
                    let rows = generate(&mut reduced, &options, None)?.rows;
                    Some(
                        rows.into_iter()
                            .map(|row| optional(row.into_iter().enumerate().collect()))
                            .collect(),
                    )
                }
                None => None,
            };
            if let Some(kept) = kept {
                reduced.required.extend(kept);
                options.strategy = Strategy::Covering;
            }
            options.strength = raised.unwrap_or(options.strength);
            generate(&mut reduced, &options, raised)?
        }
    };
    reduced.required.truncate(model.required.len());
    let tests = tests(model, &reduced, &suite, &enabled);
    Ok(Rows { model: reduced, suite, tests, plan })
}

fn options(spec: &Spec) -> Options {
    let settings = &spec.settings;
    Options {
        strength: settings.strength(),
        effort: settings.effort.as_ref().map(|setting| setting.value).unwrap_or_default(),
        seed: settings.seed.as_ref().map_or(0, |setting| setting.value),
        strategy: settings.strategy(),
        max_rows: Some(
            settings.max_tests.as_ref().map_or(DEFAULT_MAX_TESTS, |setting| setting.value),
        ),
    }
}

fn covered_strength(options: &Options) -> Strength {
    if options.strategy == Strategy::BaseChoice { Strength::Of(1) } else { options.strength }
}

fn optional(cells: Vec<(usize, usize)>) -> RequiredRow {
    RequiredRow { cells, is_optional: true }
}

fn tests(model: &Model, reduced: &Model, suite: &Suite, enabled: &Enabled) -> Vec<Test> {
    let rows = suite.rows.iter().zip(suite.alias_turns(reduced));
    let test = |(row, turns): (&Row, Vec<usize>)| {
        let row = enabled.original(row);
        let rules = model.outcomes.iter().enumerate();
        let outcomes = rules.filter(|(_, rule)| rule.condition.holds(&row)).map(|(index, _)| index);
        Test { outcomes: outcomes.collect(), cells: row.iter().copied().zip(turns).collect() }
    };
    rows.map(test).collect()
}

/// Runs the engine, and reports what it finds as compile errors.
struct Generator<'a> {
    spec: &'a Spec,
    blamer: Blamer<'a>,
    errors: &'a mut Errors,
}

impl Generator<'_> {
    /// A listed value that is in no row is an error. One in a file is not, as the file may serve others.
    fn generate(&mut self, model: &Model, options: &Options) -> Result<Suite, Reported> {
        let suite = pairwise_core::generate(model, options)
            .map_err(|error| self.report(error.diagnostics()))?;
        self.report_unused(&suite);
        self.errors.check().map(|()| suite)
    }

    /// Lets values, required rows and outcome rules go unused, as `#[cfg]` may have left them.
    fn generate_leniently(
        &mut self,
        model: &mut Model,
        options: &Options,
    ) -> Result<Suite, Reported> {
        let error = match pairwise_core::generate(model, options) {
            Ok(suite) => return Ok(suite),
            Err(error) => error,
        };
        let unused = error.diagnostics().iter().map(|diagnostic| {
            match (diagnostic.kind, &*diagnostic.places) {
                (Kind::UnusedOutcome, [Place::Outcome(index)]) => Some(*index),
                _ => None,
            }
        });
        let unused: Vec<usize> =
            unused.collect::<Option<_>>().ok_or_else(|| self.report(error.diagnostics()))?;
        unused.into_iter().rev().for_each(|index| drop(model.outcomes.remove(index)));
        pairwise_core::generate(model, options).map_err(|error| self.report(error.diagnostics()))
    }

    /// After other errors, adds those among the sound constraints that no further rule could mend.
    fn check_constraints(&mut self, model: &Model) -> Reported {
        let (parameters, constraints) = (model.parameters.clone(), model.constraints.clone());
        let quick =
            Options { strength: Strength::Of(1), effort: Effort::Fast, ..Options::default() };
        match pairwise_core::generate(&Model { parameters, constraints, ..Model::new() }, &quick) {
            Ok(suite) => self.report_unused(&suite),
            Err(error) => {
                _ = self
                    .report(error.diagnostics().iter().filter(|d| d.kind == Kind::Unsatisfiable))
            }
        }
        Reported
    }

    fn report_unused(&mut self, suite: &Suite) {
        let parameters = &self.spec.parameters;
        let is_listed = |place: &Place| matches!(place, Place::Value(p, _) if parameters[*p].origin != Origin::File);
        let unused = suite.notices.iter().filter(|notice| notice.kind == Kind::UnusedValue);
        self.report(unused.filter(|notice| notice.places.iter().any(is_listed)));
    }

    fn report<'d>(
        &mut self,
        diagnostics: impl IntoIterator<Item = &'d pairwise_core::Diagnostic>,
    ) -> Reported {
        for diagnostic in diagnostics.into_iter().take(Errors::MOST) {
            self.errors.push(self.blamer.error(diagnostic));
        }
        Reported
    }
}
