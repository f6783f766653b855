//! A function's plan file: the rows that it pins, or the error that says how to update it.

use std::io::ErrorKind;
use std::path::PathBuf;

use pairwise_core::internal::format::plan::{self, Review, Update};
use pairwise_core::internal::format::{KeptRow, keep};
use pairwise_core::{Effort, Error, Model, Options, RequiredRow, Strategy, Suite};
use syn::LitStr;

use super::enabled::Enabled;
use super::generator::Generator;
use super::options;
use crate::bind::Spec;
use crate::environment::files::File;
use crate::environment::{Environment, Requests, UPDATE};
use crate::error::{Errors, Reported};

pub enum Plan {
    /// The file is valid and complete.
    Current(File),
    /// An update was asked for. There is one to write unless the file is current.
    Updated { path: PathBuf, update: Option<Update>, old: Option<File> },
}

/// A plan's rows. They serve every build, so they may hold values that `#[cfg]` removes from this one.
pub(super) struct Pinned {
    suite: Suite,
    /// For each row, the form of each value.
    forms: Vec<Vec<usize>>,
    /// The values that the rows' indices refer to.
    listed: Enabled,
}

impl Pinned {
    /// The rows as they stand, or else what remains of them and the rows that this build needs besides.
    pub(super) fn in_this_build(
        self,
        enabled: &Enabled,
        model: &mut Model,
        options: Options,
        generator: &mut Generator,
    ) -> Result<Suite, Reported> {
        if *enabled == self.listed && generator.blamer.raised.is_none() {
            return Ok(self.suite);
        }
        let rows = self.suite.rows.iter().zip(&self.forms);
        let kept: Vec<KeptRow> = rows
            .map(|(row, forms)| KeptRow::new(enabled.cells(&self.listed.original(row)), forms))
            .collect();
        let mut keeping = model.clone();
        keeping.required.extend(kept.iter().map(|row| RequiredRow::optional(row.cells.clone())));
        let mut suite =
            generator.generate(&mut keeping, &options.with_strategy(Strategy::Covering))?;
        keep(&mut suite, &kept);
        model.outcomes = keeping.outcomes;
        Ok(suite)
    }
}

/// The rows of a plan: those in the file, or in an update, those that will be.
pub(super) fn follow(
    literal: &LitStr,
    whole: &Model,
    requests: &Requests,
    environment: &Environment,
    generator: &mut Generator,
) -> Result<(Plan, Pinned), Reported> {
    let (listed, options) =
        (Enabled::in_any_build(generator.spec), options::declared(generator.spec));
    let model = &listed.model(whole);
    let file = open(literal, generator.spec, environment).map_err(|e| generator.errors.push(e))?;
    let refuse = |error: Error, errors: &mut Errors| match &file {
        Some(file) => file.report(&error, errors),
        None => errors.add(literal.span(), error.to_string()),
    };
    let text = file.as_ref().map_or("", |file| &file.text);
    let pinned = plan::Plan::read(text, model).map_err(|error| refuse(error, generator.errors))?;

    // Outside an update either nothing is added or the build fails, so there is nothing to search for.
    let effort = if requests.updates_plans { options.effort } else { Effort::Fast };
    let (mut keeping, options) = pinned.request(&options.clone().with_effort(effort));
    let suite = generator.generate(&mut keeping, &options)?;
    let Review { suite, update } =
        pinned.review(suite, options.strength).map_err(|error| refuse(error, generator.errors))?;
    let pinned = Pinned { forms: suite.alias_turns(model), suite, listed };
    if requests.updates_plans {
        let path = environment.resolve(&literal.value());
        return Ok((Plan::Updated { path, update, old: file }, pinned));
    }
    let command = update_command(generator.spec, environment);
    let error = match (file, update) {
        (Some(file), None) => return Ok((Plan::Current(file), pinned)),
        (Some(file), Some(Update { mut reason, .. })) => {
            reason.message = format!("{reason}\nupdate the plan with `{command}`");
            file.fault(&reason)
        }
        (None, _) => missing(literal, &command),
    };
    Err(generator.errors.push(error))
}

/// The plan's file, or `None` if there is none yet.
pub(super) fn open(
    literal: &LitStr,
    spec: &Spec,
    environment: &Environment,
) -> syn::Result<Option<File>> {
    let file = match File::read(literal, environment) {
        Ok(file) => file,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(File::unreadable(literal, &error)),
    };
    if spec.model_file.as_ref().is_some_and(|source| source.file.text == file.text) {
        return Err(
            file.error(None, "this is the function's model; a plan needs a file of its own")
        );
    }
    Ok(Some(file))
}

pub(super) fn update_command(spec: &Spec, environment: &Environment) -> String {
    let test = pairwise_core::internal::exchange::UPDATE.test;
    format!("{UPDATE}=1 {} {}::{test}", environment.cargo_test(), spec.module())
}

pub(super) fn missing(literal: &LitStr, command: &str) -> syn::Error {
    syn::Error::new(
        literal.span(),
        format!("there is no plan `{}`; create it with `{command}`", literal.value()),
    )
}
