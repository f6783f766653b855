//! What the macro can settle of a function whose rows only its test can choose.

use std::collections::{HashMap, HashSet};

use pairwise_core::internal::UnknownName;
use pairwise_core::internal::exchange::Skips;
use pairwise_core::internal::format::plan;
use pairwise_core::internal::renumber;
use pairwise_core::{Condition, Model, Options, Strength};
use syn::LitStr;

use super::enabled::Enabled;
use super::generator::Generator;
use super::row::Test;
use super::{options, plan as plan_file};
use crate::ast::attribute::{FormId, Parameter, Value};
use crate::bind::Spec;
use crate::environment::files::File;
use crate::environment::{Environment, Requests};
use crate::error::{Errors, Reported};
use crate::lower::Translation;

pub struct Template {
    /// The model in this build, with a stand-in for the values after each `in`. An alias is a value
    /// of its own here, since a rule in Rust may tell it from the others.
    pub model: Model,
    /// For each parameter and each of its values in that model, the value and the form as written.
    pub forms: Vec<Vec<FormId>>,
    pub skips: Skips,
    pub options: Options,
    /// The strength to add rows for, after those of the strategy.
    pub completion: Option<Strength>,
    /// The options without what the variables ask for.
    pub declared: Options,
    /// The text of each of the model's constraints.
    pub constraints: Vec<String>,
    /// Whether it has every value that was written, so that one in no row is a mistake.
    pub is_whole: bool,
    /// `cargo test`, with the package.
    pub cargo: String,
    pub plan: Option<PlanFile>,
}

pub struct PlanFile {
    pub path: String,
    /// `None` if it is yet to be written.
    pub file: Option<File>,
    pub command: String,
    /// Its rows, each with its labels. During an update, a plan that no longer fits has none.
    pub tests: Vec<(Test, Vec<String>)>,
}

impl Template {
    /// Gives each parameter that is written with `in` the labels in its plan, as its values.
    pub fn new(
        spec: &mut Spec,
        translation: &Translation,
        requests: &Requests,
        environment: &Environment,
        errors: &mut Errors,
    ) -> Result<Self, Reported> {
        let Translation { model: whole, beliefs, skips } = translation;
        let enabled = Enabled::of(spec, errors);
        let mut generator = Generator::new(spec, translation, errors);
        generator.stop_after_errors(whole)?;
        generator.tolerate_unused(whole)?;
        let mut constraints: Vec<String> = (0..whole.constraints.len())
            .map(|index| generator.blamer.constraint_text(index))
            .collect();

        let mut skips = skips.clone();
        // What `#[cfg]` removes here may get past the guards in another build.
        if enabled != Enabled::in_any_build(spec) {
            skips.working = Condition::constant(true);
        }
        let is_whole = enabled.is_all();
        let mut model = enabled.with_aliases(spec).model(whole);
        for (row, written) in model.required.iter_mut().zip(&whole.required) {
            row.is_optional = written.is_optional || !is_whole;
        }
        let mut forms = Vec::new();
        for (listed, parameter) in spec.parameters.iter().zip(&mut model.parameters) {
            let mut remaining = Vec::new();
            for (index, value) in listed.values.iter().enumerate() {
                if value.is_enabled {
                    remaining
                        .extend((0..value.forms.len()).map(|form| FormId { value: index, form }));
                }
            }
            for (value, &FormId { form, .. }) in parameter.values.iter_mut().zip(&remaining) {
                let aliases = std::mem::take(&mut value.aliases);
                if let Some(alias) = form.checked_sub(1) {
                    (value.name, value.is_base) = (aliases[alias].clone(), false);
                }
            }
            forms.push(remaining);
        }
        for rule in beliefs.aliased.iter().filter(|rule| rule.is_constraint) {
            model.constraints.push(by_forms(spec, &forms, &rule.by_form));
            constraints.push(rule.spelling.clone());
        }

        let values = forms.iter().map(|forms| forms.iter().map(|id| id.value).collect());
        renumber(&mut skips.working, &Vec::from_iter(values));

        let mut template = Self {
            skips,
            model,
            forms,
            options: options::for_this_build(spec, requests),
            completion: options::raised(spec, requests),
            declared: options::declared(spec),
            constraints,
            is_whole,
            cargo: environment.cargo_test(),
            plan: None,
        };
        if let Some(path) = spec.settings.plan.as_ref().map(|path| path.value.clone()) {
            let plan = template.read_plan(spec, whole, &path, requests, environment);
            template.plan = Some(plan.map_err(|error| errors.push(error))?);
        }
        Ok(template)
    }

    /// A condition over [forms](crate::ast::attribute::Parameter::forms), as one over this model's values.
    pub fn condition(&self, spec: &Spec, condition: &Condition) -> Condition {
        by_forms(spec, &self.forms, condition)
    }

    fn read_plan(
        &self,
        spec: &mut Spec,
        whole: &Model,
        literal: &LitStr,
        requests: &Requests,
        environment: &Environment,
    ) -> syn::Result<PlanFile> {
        let has_cfg = |value: &&Value| !value.cfgs.is_empty();
        if let Some(value) =
            spec.parameters.iter().find_map(|parameter| parameter.values.iter().find(has_cfg))
        {
            let message = "a plan that a test writes cannot hold a value that some builds lack; \
                           put `#[cfg]` on the function, and give each one a plan";
            return Err(value.site().error(message));
        }
        let file = plan_file::open(literal, spec, environment)?;
        let command = plan_file::update_command(spec, environment);
        let rows = match &file {
            Some(file) => self.rows(spec, &file.text).map_err(|reason| {
                file.error(None, &format!("{reason}\nupdate the plan with `{command}`"))
            }),
            None => Err(plan_file::missing(literal, &command)),
        };
        let rows = if requests.updates_plans { rows.unwrap_or_default() } else { rows? };

        let iterated =
            (0..spec.parameters.len()).filter(|&index| spec.parameters[index].iterator.is_some());
        let (has_rows, mut tests) = (!rows.is_empty(), Vec::new());
        for (cells, labels) in rows {
            let (row, turns) =
                cells.iter().map(|id| (id.value, id.form)).unzip::<_, _, Vec<_>, _>();
            tests.push((Test::new(whole, &row, turns), labels));
        }
        for index in iterated.collect::<Vec<_>>().into_iter().filter(|_| has_rows) {
            let (parameter, mut places) = (&mut spec.parameters[index], HashMap::new());
            parameter.values.clear();
            for (test, labels) in &mut tests {
                let next = places.len();
                test.cells[index].value = *places.entry(labels[index].clone()).or_insert(next);
                if test.cells[index].value == next {
                    parameter.values.push(parameter.labelled(&labels[index]));
                }
            }
        }
        let (mut seen, visible) = (HashSet::new(), spec.visible().len());
        tests.retain(|(test, _)| seen.insert(test.cells[..visible].to_vec()));
        let path = environment.resolve(&literal.value()).to_string_lossy().into_owned();
        Ok(PlanFile { path, file, command, tests })
    }

    /// A plan's rows: the cells that the macro can make out, and the labels of all.
    fn rows(&self, spec: &Spec, text: &str) -> Result<Vec<PlannedRow>, String> {
        let names: Vec<&str> =
            self.model.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        let mut rows = Vec::new();
        for labels in plan::labels(text, &names).map_err(|error| error.to_string())? {
            let mut cells = Vec::new();
            for (index, (parameter, label)) in self.model.parameters.iter().zip(&labels).enumerate()
            {
                let known = parameter.values.iter().map(|value| value.name.as_str());
                cells.push(match plan::value(parameter, label) {
                    _ if label.is_empty() => {
                        return Err(format!("a row has no value for `{}`", parameter.name));
                    }
                    _ if spec.parameters[index].iterator.is_some() => FormId::default(),
                    Some((value, _)) => self.forms[index][value],
                    None => {
                        return Err(UnknownName::value(&parameter.name, label, known).to_string());
                    }
                });
            }
            rows.push((cells, labels));
        }
        match self.options.max_rows {
            _ if rows.is_empty() => Err("the plan has no rows".to_owned()),
            Some(most) if rows.len() > most => {
                Err(format!("the plan has {} rows, and `max_tests` is {most}", rows.len()))
            }
            _ => Ok(rows),
        }
    }
}

type PlannedRow = (Vec<FormId>, Vec<String>);

fn by_forms(spec: &Spec, forms: &[Vec<FormId>], condition: &Condition) -> Condition {
    let indices = |(parameter, forms): (&Parameter, &Vec<_>)| {
        forms.iter().map(|&cell| parameter.form_index(cell)).collect()
    };
    let mut condition = condition.clone();
    renumber(&mut condition, &spec.parameters.iter().zip(forms).map(indices).collect::<Vec<_>>());
    condition
}
