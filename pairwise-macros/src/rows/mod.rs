//! The fourth stage, which chooses the rows: runs the engine, minding the plan, `#[cfg]` and the environment.

mod aliases;
mod blame;
mod enabled;
mod generator;
mod options;
mod plan;
mod probes;
mod row;
mod template;

use pairwise_core::internal::format::KeptRow;
use pairwise_core::{Model, RequiredRow, Strategy, Suite};

use crate::bind::Spec;
use crate::environment::{Environment, Requests};
use crate::error::{Errors, Reported};
use crate::lower::Beliefs;
use aliases::Aliases;
use enabled::Enabled;
use generator::Generator;
pub use plan::Plan;
pub use probes::Described;
pub use row::Test;
pub use template::{PlanFile, Template};

pub struct Rows {
    /// The model without the values that `#[cfg]` removed.
    pub model: Model,
    /// Rows of that model.
    pub suite: Suite,
    pub tests: Vec<Test>,
    pub plan: Option<Plan>,
    /// Why they are at the function's own strength, although a variable asks for more.
    pub refusal: Option<String>,
    pub described: Option<Described>,
}

pub enum Choice {
    Rows(Box<Rows>),
    /// The function has `in` or `where`, so its test chooses the rows.
    Template(Box<Template>),
}

pub fn choose(
    spec: &mut Spec,
    model: &Model,
    beliefs: &Beliefs,
    requests: &Requests,
    environment: &Environment,
    errors: &mut Errors,
) -> Result<Choice, Reported> {
    if let Some(site) = spec.run_time_site().filter(|_| !cfg!(feature = "run-time")) {
        let message = "`in` and `where` need the feature `run-time` of `pairwise`; turn it on in \
                       `Cargo.toml`, or write a list and a `constraint`";
        return Err(errors.add(site, message));
    }
    if spec.is_run_time() {
        return Template::new(spec, model, beliefs, requests, environment, errors)
            .map(|template| Choice::Template(template.into()));
    }
    let mut refusals = Errors::default();
    if options::raised(spec, requests).is_some()
        && errors.check().is_ok()
        && let Ok(rows) = rows(spec, model, beliefs, requests, environment, &mut refusals)
    {
        return Ok(Choice::Rows(rows.into()));
    }
    let unraised = Requests { strength: None, ..requests.clone() };
    let rows = rows(spec, model, beliefs, &unraised, environment, errors)?;
    Ok(Choice::Rows(Rows { refusal: refusals.first_message(), ..rows }.into()))
}

fn rows(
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

    let declared = options::declared(spec);
    if !enabled.is_all() {
        generator.tolerate_unused(model)?;
    }
    let (plan, pinned) = match &spec.settings.plan {
        Some(path) => {
            let listed = Enabled::in_any_build(spec);
            let whole = listed.model(model);
            let (plan, suite) = plan::follow(
                &path.value,
                &whole,
                &declared,
                requests,
                environment,
                &mut generator,
            )?;
            let rows = suite.rows.iter().zip(suite.alias_turns(&whole));
            let kept =
                rows.map(|(row, turns)| KeptRow::new(enabled.cells(&listed.original(row)), &turns));
            let kept: Vec<KeptRow> = kept.collect();
            (Some(plan), Some((suite, kept, enabled == listed)))
        }
        None => (None, None),
    };

    let mut reduced = enabled.model(model);
    let (options, completion) =
        (options::for_this_build(spec, requests), options::raised(spec, requests));
    generator.blamer.raised = completion;
    let mut suite = match pinned {
        None => generator.generate(&mut reduced, &options)?,
        Some((suite, _, true)) if completion.is_none() => suite,
        Some((_, kept, _)) => {
            let mut keeping = reduced.clone();
            let cells = kept.iter().map(|row| row.cells.clone());
            keeping.required.extend(cells.map(RequiredRow::optional));
            let mut suite =
                generator.generate(&mut keeping, &options.with_strategy(Strategy::Covering))?;
            pairwise_core::internal::format::keep(&mut suite, &kept);
            reduced.outcomes = keeping.outcomes;
            suite
        }
    };
    generator.check_results(&reduced, &suite)?;
    let mut tests = tests(model, &reduced, &suite, &enabled);
    check_narrowed(spec, &tests, errors);
    let aliases = Aliases { spec, model, rules: &beliefs.aliased };
    aliases.place(&mut tests, errors)?;
    if !beliefs.aliased.is_empty() {
        // A table of the rows shows the forms that run.
        let kept = |test: &Test| KeptRow::new(enabled.cells(&test.row()), &test.forms());
        pairwise_core::internal::format::keep(
            &mut suite,
            &tests.iter().map(kept).collect::<Vec<_>>(),
        );
    }
    let described =
        requests.extra_rows.as_ref().map(|rows| probes::add(&aliases, rows, &mut tests));
    Ok(Rows { model: reduced, suite, tests, plan, refusal: None, described })
}

/// A shorter list may leave a model's other values in no row, but not its own.
fn check_narrowed(spec: &Spec, tests: &[Test], errors: &mut Errors) {
    for list in &spec.rules.narrowings {
        let Some(index) =
            spec.parameters.iter().position(|parameter| parameter.name() == list.name())
        else {
            continue;
        };
        let values = spec.parameters[index]
            .values
            .iter()
            .enumerate()
            .filter(|(_, listed)| listed.is_enabled);
        for (_, listed) in
            values.filter(|&(value, _)| tests.iter().all(|test| test.cells[index].value != value))
        {
            let message = format!(
                "the rules leave `{}` in no row of these lists",
                listed.forms[0].spelling()
            );
            errors.add(list.site, message);
        }
    }
}

fn tests(model: &Model, reduced: &Model, suite: &Suite, enabled: &Enabled) -> Vec<Test> {
    let rows = suite.rows.iter().zip(suite.alias_turns(reduced));
    rows.map(|(row, turns)| Test::new(model, &enabled.original(row), turns)).collect()
}
