//! What only this project's own crates use. It may change in any release.

mod encoding;
pub mod exchange;
pub mod format;
pub mod names;
mod renumber;
mod slices;
mod table;

pub use renumber::renumber;
pub use table::{table, width};

pub use crate::error::{UnknownName, did_you_mean, nearest_name};
pub use crate::generate::generate_watched;
#[cfg(feature = "run-time")]
pub use crate::isolate::{Wording, include_advice};
pub use crate::model::advance;
pub use crate::options::OptionKind;
pub use crate::suite::combination_noun;
#[cfg(feature = "tools")]
pub use crate::{
    algebra::tables, generate::rounds::round_of, verification::analysis::analyze_open,
};

use crate::generate::strategy::promised_strength;
use crate::model::cells_of;
use crate::{
    Condition, Diagnostic, Error, Kind, Model, Options, Place, RequiredRow, Strategy, Strength,
    Suite,
};

/// The rows of the options' strategy, and if there is a `completion`, enough more to be complete at
/// that strength. Each combination of the `deciders` gets a complete suite of the rest.
///
/// # Errors
///
/// As for [`generate`](crate::generate()).
pub fn generate(
    model: &Model,
    options: &Options,
    completion: Option<Strength>,
    deciders: &[usize],
) -> Result<Suite, Error> {
    let strength = match (completion, deciders) {
        (None, []) => return crate::generate(model, options),
        (None, _) => promised_strength(model, options)?,
        (Some(strength), _) => strength,
    };
    // A completion needs more rows than were asked for.
    let options = &Options { rows: None, ..options.clone() };
    let mut model = model.clone();
    if options.strategy != Strategy::Covering {
        for row in crate::generate(&model, options)?.rows {
            let cells = cells_of(&row);
            model.required.push(RequiredRow { cells, is_optional: true });
        }
    }
    let options = Options { strength, strategy: Strategy::Covering, ..options.clone() };
    match deciders {
        [] => crate::generate(&model, &options),
        _ => slices::generate(&model, &options, deciders),
    }
}

/// Generates a suite for part of a model, and removes the outcome rules that no row of it can test.
///
/// # Errors
///
/// When `generate` finds any other fault.
pub fn without_unused_outcomes(
    model: &mut Model,
    generate: &dyn Fn(&Model) -> Result<Suite, Error>,
) -> Result<Suite, Error> {
    let error = match generate(model) {
        Err(error) if error.diagnostics().iter().all(|own| own.kind == Kind::UnusedOutcome) => {
            error
        }
        result => return result,
    };
    for diagnostic in error.diagnostics().iter().rev() {
        if let [Place::Outcome(index)] = *diagnostic.places {
            model.outcomes.remove(index);
        }
    }
    generate(model)
}

/// A diagnostic's message, with the remedy that the attribute has for it.
pub fn message(diagnostic: &Diagnostic) -> String {
    match diagnostic.kind {
        Kind::TooManyRows => format!("{diagnostic}; raise `max_tests`, or lower `strength`"),
        _ => diagnostic.message.clone(),
    }
}

/// What to do with a rule that is beyond the macro. It is a constraint, or else a `when`.
pub fn where_advice(rule: &str, is_when: bool) -> String {
    let place = if is_when { ", in place of its `when`" } else { "" };
    format!("let Rust judge the rule as `where {rule}`{place}")
}

/// Why a parameter cannot have this many values, if it cannot.
pub fn count_fault(name: &str, values: usize) -> Option<String> {
    let most = crate::limits::VALUES;
    match values {
        0 => Some(format!("`{name}` has no values, so there would be no tests")),
        _ if values <= most => None,
        _ => Some(format!("`{name}` has more than {most} values, which is the limit")),
    }
}

/// How many combinations some parameters have, or `usize::MAX`. `sizes` are the model's.
pub fn product(parameters: &[usize], sizes: &[usize]) -> usize {
    parameters.iter().fold(1, |product, &index| product.saturating_mul(sizes[index]))
}

/// Puts other conditions in place of those that a parameter has value 1. `replacement` is asked about
/// each parameter, and gives `None` for one that stays.
pub fn substitute(condition: &mut Condition, replacement: &dyn Fn(usize) -> Option<Condition>) {
    match condition {
        Condition::In { parameter, .. } => {
            if let Some(new) = replacement(*parameter) {
                *condition = new;
            }
        }
        _ => condition.parts_mut().iter_mut().for_each(|part| substitute(part, replacement)),
    }
}
