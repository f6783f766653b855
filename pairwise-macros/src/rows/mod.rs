//! Chooses the rows: runs the engine, minding the plan, `#[cfg]` and the environment.

mod aliases;
mod blame;
mod enabled;
mod generator;
mod plan;

use pairwise_core::{Model, Options, Row, Strategy, Strength, Suite};

use crate::environment::{Environment, Requests};
use crate::error::{Errors, Reported};
use crate::spec::Spec;
use enabled::Enabled;
use generator::Generator;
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
#[derive(Clone)]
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
    let enabled = Enabled::of(spec, errors);
    let mut generator = Generator::new(spec, model, errors);
    generator.stop_after_errors(model)?;

    let declared = options(spec);
    let (plan, pinned) = match &spec.settings.plan {
        Some(path) => {
            let (plan, suite) =
                plan::follow(&path.value, model, &declared, requests, environment, &mut generator)?;
            (Some(plan), Some(suite))
        }
        None => (None, None),
    };
    if !enabled.is_all() {
        generator.tolerate_unused(model)?;
    }

    let mut reduced = enabled.model(model);
    let options = Options { seed: requests.seed.unwrap_or(declared.seed), ..declared };
    let raised = requests.strength.filter(|&strength| strength > covered_strength(&options));
    let suite = match pinned {
        Some(suite) if enabled.is_all() && raised.is_none() => suite,
        Some(suite) => {
            let kept = suite.rows.iter().map(|row| enabled.cells(row));
            generator.complete(&mut reduced, kept.collect(), options, raised)?
        }
        None if raised.is_none() => generator.generate(&mut reduced, &options)?,
        None if options.strategy == Strategy::Covering => {
            generator.complete(&mut reduced, Vec::new(), options, raised)?
        }
        None => {
            let rows = generator.generate(&mut reduced, &options)?.rows;
            let kept = rows.into_iter().map(|row| row.into_iter().enumerate().collect());
            generator.complete(&mut reduced, kept.collect(), options, raised)?
        }
    };
    generator.check_results(&reduced, &suite)?;
    let mut tests = tests(model, &reduced, &suite, &enabled);
    aliases::add_missed_turns(spec, model, &mut tests);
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
