//! What the macro can settle of a function whose rows only its test can choose.

use std::collections::HashSet;

use pairwise_core::format::plan;
use pairwise_core::{Condition, Model, Options, Strength, UnknownName};
use syn::LitStr;

use super::enabled::Enabled;
use super::generator::Generator;
use super::{Test, plan as plan_file};
use crate::environment::{Environment, Requests};
use crate::error::{Errors, Reported};
use crate::files::File;
use crate::lower::{self, Beliefs};
use crate::spec::Spec;

pub struct Template {
    /// The model in this build, with a stand-in for the values after each `in`. An alias is a value
    /// of its own here, since a rule in Rust may tell it from the others.
    pub model: Model,
    /// For each parameter and each of its values in that model, the value and the form as written.
    pub forms: Vec<Vec<(usize, usize)>>,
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
    /// Its rows, each with its labels. There are none if it awaits an update and does not fit.
    pub tests: Vec<(Test, Vec<String>)>,
}

impl Template {
    /// Gives each parameter that is written with `in` the labels in its plan, as its values.
    pub fn new(
        spec: &mut Spec,
        whole: &Model,
        beliefs: &Beliefs,
        requests: &Requests,
        environment: &Environment,
        errors: &mut Errors,
    ) -> Result<Self, Reported> {
        let enabled = Enabled::of(spec, errors);
        let mut generator = Generator::new(spec, whole, errors);
        generator.stop_after_errors(whole)?;
        generator.tolerate_unused(whole)?;
        let mut constraints: Vec<String> = (0..whole.constraints.len())
            .map(|index| generator.blamer.constraint_text(index))
            .collect();

        let is_whole = enabled.is_all();
        let mut model = enabled.with_aliases(spec).model(whole);
        for (row, written) in model.required.iter_mut().zip(&whole.required) {
            row.is_optional = written.is_optional || !is_whole;
        }
        let mut forms = Vec::new();
        for (listed, parameter) in spec.parameters.iter().zip(&mut model.parameters) {
            let values = listed.values.iter().enumerate().filter(|(_, value)| value.is_enabled);
            let own: Vec<_> = values
                .flat_map(|(value, own)| (0..own.forms.len()).map(move |form| (value, form)))
                .collect();
            for (value, &(_, form)) in parameter.values.iter_mut().zip(&own) {
                let aliases = std::mem::take(&mut value.aliases);
                if let Some(alias) = form.checked_sub(1) {
                    (value.name, value.is_base) = (aliases[alias].clone(), false);
                }
            }
            forms.push(own);
        }
        for rule in beliefs.aliased.iter().filter(|rule| rule.is_constraint) {
            model.constraints.push(by_forms(spec, &forms, &rule.by_form));
            constraints.push(rule.spelling.clone());
        }

        let mut template = Self {
            model,
            forms,
            options: super::for_this_build(spec, requests),
            completion: super::raised(spec, requests),
            declared: super::options(spec),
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

    /// A condition over [forms](crate::attribute::Parameter::forms), as one over this model's values.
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
        let mut values = spec.parameters.iter().flat_map(|parameter| &parameter.values);
        if let Some(value) = values.find(|value| !value.cfgs.is_empty()) {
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

        let mut tests = Vec::new();
        let mut seen = HashSet::new();
        for (index, parameter) in
            spec.parameters.iter_mut().enumerate().filter(|(_, own)| own.iterator.is_some())
        {
            let mut labels: Vec<&String> = rows.iter().map(|(_, labels)| &labels[index]).collect();
            labels.retain(|&label| seen.insert((index, label.clone())));
            if !labels.is_empty() {
                parameter.values =
                    labels.into_iter().map(|label| parameter.labelled(label)).collect();
            }
        }
        for (cells, labels) in rows {
            let (row, turns): (Vec<usize>, Vec<usize>) = cells.into_iter().unzip();
            let mut test = Test::new(whole, &row, turns);
            for (index, parameter) in
                spec.parameters.iter().enumerate().filter(|(_, own)| own.iterator.is_some())
            {
                let is_own = |value: &crate::attribute::Value| {
                    value.forms[0].text.as_ref() == Some(&labels[index])
                };
                test.cells[index].0 = parameter.values.iter().position(is_own).unwrap_or_default();
            }
            if seen.insert((usize::MAX, format!("{:?}", &test.cells[..spec.visible().len()]))) {
                tests.push((test, labels));
            }
        }
        let path = environment.resolve(&literal.value()).to_string_lossy().into_owned();
        Ok(PlanFile { path, file, command, tests })
    }

    /// A plan's rows: the cells that the macro can make out, and the labels of all.
    fn rows(&self, spec: &Spec, text: &str) -> Result<Vec<PlannedRow>, String> {
        let names: Vec<&str> = self.model.parameters.iter().map(|own| own.name.as_str()).collect();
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
                    _ if spec.parameters[index].iterator.is_some() => (0, 0),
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

type PlannedRow = (Vec<(usize, usize)>, Vec<String>);

fn by_forms(spec: &Spec, forms: &[Vec<(usize, usize)>], condition: &Condition) -> Condition {
    let indices = |(own, forms): (&crate::attribute::Parameter, &Vec<_>)| {
        forms.iter().map(|&cell| own.form_index(cell)).collect()
    };
    let mut condition = condition.clone();
    lower::renumber(
        &mut condition,
        &spec.parameters.iter().zip(forms).map(indices).collect::<Vec<_>>(),
    );
    condition
}
