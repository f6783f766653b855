//! The fourth stage, which chooses the rows. It runs the engine, minding the plan, `#[cfg]` and the
//! environment.

mod aliases;
mod blame;
mod enabled;
mod generator;
mod options;
mod plan;
mod probes;
mod row;
mod template;

use pairwise_core::internal::exchange::Skips;
use pairwise_core::internal::format::{KeptRow, keep};
use pairwise_core::{Model, Suite};

use crate::bind::Spec;
use crate::environment::{Environment, Requests};
use crate::error::{Errors, Reported};
use crate::lower::Translation;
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
    /// Why `PAIRWISE_STRENGTH` could not be met, in which case these are the function's usual rows.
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
    translation: &Translation,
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
        return Template::new(spec, translation, requests, environment, errors)
            .map(|template| Choice::Template(template.into()));
    }
    let mut refusals = Errors::default();
    if options::raised(spec, requests).is_some()
        && errors.check().is_ok()
        && let Ok(rows) = rows(spec, translation, requests, environment, &mut refusals)
    {
        return Ok(Choice::Rows(rows.into()));
    }
    let unraised = Requests { strength: None, ..requests.clone() };
    let rows = rows(spec, translation, &unraised, environment, errors)?;
    Ok(Choice::Rows(Rows { refusal: refusals.first_message(), ..rows }.into()))
}

fn rows(
    spec: &Spec,
    translation: &Translation,
    requests: &Requests,
    environment: &Environment,
    errors: &mut Errors,
) -> Result<Rows, Reported> {
    let (model, enabled) = (&translation.model, Enabled::of(spec, errors));
    let mut generator = Generator::new(spec, translation, errors);
    generator.stop_after_errors(model)?;
    if !enabled.is_all() {
        generator.tolerate_unused(model)?;
    }
    let pinned = spec.settings.plan.as_ref();
    let pinned =
        pinned.map(|path| plan::follow(&path.value, model, requests, environment, &mut generator));
    let (plan, pinned) = pinned.transpose()?.unzip();

    let mut reduced = enabled.model(model);
    let options = options::for_this_build(spec, requests);
    generator.blamer.raised = options::raised(spec, requests);
    let mut suite = match pinned {
        None => generator.generate(&mut reduced, &options)?,
        Some(pinned) => pinned.in_this_build(&enabled, &mut reduced, options, &mut generator)?,
    };
    generator.check_results(&reduced, &suite)?;

    let rows = suite.rows.iter().zip(suite.alias_turns(&reduced));
    let mut tests: Vec<Test> =
        rows.map(|(row, forms)| Test::new(model, &enabled.original(row), forms)).collect();
    check_narrowed(spec, &tests, errors);
    // What `#[cfg]` removes here may get past the guards in another build.
    if enabled == Enabled::in_any_build(spec) {
        check_some_work(spec, &translation.skips, &tests, errors);
    }
    let aliases = Aliases { spec, model, rules: &translation.beliefs.aliased };
    aliases.place(&mut tests, errors)?;
    if !aliases.rules.is_empty() {
        // A table of the rows shows the forms that run.
        let kept = |test: &Test| KeptRow::new(enabled.cells(&test.row()), &test.forms());
        keep(&mut suite, &Vec::from_iter(tests.iter().map(kept)));
    }
    let described =
        requests.extra_rows.as_ref().map(|rows| probes::add(&aliases, rows, &mut tests));
    Ok(Rows { model: reduced, suite, tests, plan, refusal: None, described })
}

fn check_some_work(spec: &Spec, skips: &Skips, tests: &[Test], errors: &mut Errors) {
    if let Some(skip) = spec.skips.last()
        && !tests.iter().any(|test| skips.working.holds(&test.row()))
    {
        errors.add(skip.span, Skips::NO_WORK);
    }
}

/// Narrowing one list may leave values of the model's other lists in no row, and that is fine. A
/// value that the function itself lists must be in some row.
fn check_narrowed(spec: &Spec, tests: &[Test], errors: &mut Errors) {
    for list in &spec.rules.narrowings {
        let mut parameters = spec.parameters.iter().enumerate();
        let Some((index, parameter)) = parameters.find(|(_, whole)| whole.name() == list.name())
        else {
            continue;
        };
        for (value, listed) in parameter.values.iter().enumerate() {
            if listed.is_enabled
                && !listed.is_absent
                && tests.iter().all(|test| test.cells[index].value != value)
            {
                let spelling = listed.forms[0].spelling();
                errors.add(
                    list.site,
                    format!("the rules leave `{spelling}` in no row of these lists"),
                );
            }
        }
    }
}
