//! Chooses the rows: runs the engine, minding the plan, `#[cfg]` and the environment.

mod aliases;
mod blame;
mod enabled;
mod generator;
mod plan;

use pairwise_core::format::KeptRow;
use pairwise_core::harness::names;
use pairwise_core::{Model, Options, Outcome, Strategy, Suite};

use crate::early_returns;
use crate::environment::{Environment, Requests};
use crate::error::{Errors, Reported};
use crate::lower::Beliefs;
use crate::spec::Spec;
use aliases::Aliases;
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
    /// What each of the rules in [`Test::outcomes`] does to a row.
    pub outcomes: Vec<Outcome>,
    pub plan: Option<Plan>,
}

/// One row, in terms of what the user wrote.
#[derive(Clone)]
pub struct Test {
    /// For each parameter, the index of a value and of the form whose turn it is.
    pub cells: Vec<(usize, usize)>,
    /// The indices of the outcome rules that hold in it.
    pub outcomes: Vec<usize>,
    /// How it stops early, as the end of its name.
    pub marks: String,
}

impl Test {
    fn new(model: &Model, row: &[usize], turns: Vec<usize>) -> Self {
        let rules = model.outcomes.iter().enumerate();
        let outcomes = rules.filter(|(_, rule)| rule.condition.holds(row)).map(|(index, _)| index);
        let (outcomes, marks) = (outcomes.collect(), names::marks(model, row));
        Self { outcomes, marks, cells: row.iter().copied().zip(turns).collect() }
    }
}

pub fn choose(
    spec: &Spec,
    model: &Model,
    beliefs: &Beliefs,
    requests: &Requests,
    environment: &Environment,
    errors: &mut Errors,
) -> Result<Rows, Reported> {
    let enabled = Enabled::of(spec, errors);
    let mut generator = Generator::new(spec, model, errors);
    generator.stop_after_errors(model)?;

    let declared = options(spec);
    let (plain, mut model) = (model, model.clone());
    let is_base_choice = declared.strategy == Strategy::BaseChoice;
    if !is_base_choice {
        early_returns::cross(spec, &mut model, declared.strength);
    }
    let model = &model;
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
    let covered = spec.settings.covered_strength();
    let raised = requests.strength.filter(|&strength| strength > covered);
    let pinned_rows =
        pinned.iter().flat_map(|suite| suite.rows.iter().zip(suite.alias_turns(model)));
    let kept: Vec<KeptRow> =
        pinned_rows.map(|(row, turns)| KeptRow::new(enabled.cells(row), &turns)).collect();
    let mut wanted = enabled.model(plain);
    let is_crossed = early_returns::cross(spec, &mut wanted, raised.unwrap_or(covered));
    let is_enough = raised.is_none() && !(is_base_choice && is_crossed);
    let completing = Options { strength: covered, ..options.clone() };
    let suite = match pinned {
        Some(suite) if enabled.is_all() && is_enough => suite,
        None if is_enough => generator.generate(&mut wanted, &options)?,
        None if options.strategy != Strategy::Covering => {
            let rows = generator.generate(&mut reduced, &options)?.rows;
            let kept = rows.into_iter().map(|row| row.into_iter().enumerate().collect());
            generator.complete(&mut wanted, kept.collect(), completing, raised)?
        }
        _ => {
            let cells = kept.iter().map(|row| row.cells.clone()).collect();
            let mut suite = generator.complete(&mut wanted, cells, completing, raised)?;
            suite.keep(&kept);
            suite
        }
    };
    let reduced = wanted;
    generator.check_results(&reduced, &suite)?;
    let mut tests = tests(model, &reduced, &suite, &enabled);
    Aliases { spec, model, rules: &beliefs.aliased }.place(&mut tests, errors)?;
    let outcomes = model.outcomes.iter().map(|rule| rule.outcome).collect();
    Ok(Rows { model: reduced, suite, tests, outcomes, plan })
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

fn tests(model: &Model, reduced: &Model, suite: &Suite, enabled: &Enabled) -> Vec<Test> {
    let rows = suite.rows.iter().zip(suite.alias_turns(reduced));
    rows.map(|(row, turns)| Test::new(model, &enabled.original(row), turns)).collect()
}
