//! What the attribute, its tests and `cargo pairwise` share. It may change in any release.

pub mod description;
pub mod encoding;
pub mod names;
mod table;

pub use table::{table, width};

use crate::{Error, Model, Options, RequiredRow, Strategy, Strength, Suite};

/// The rows of the options' strategy, and if there is a `completion`, enough more to be complete at
/// that strength.
///
/// # Errors
///
/// As for [`generate`](crate::generate()).
pub fn generate(
    model: &Model,
    options: &Options,
    completion: Option<Strength>,
) -> Result<Suite, Error> {
    let Some(strength) = completion else { return crate::generate(model, options) };
    let mut model = model.clone();
    if options.strategy != Strategy::Covering {
        // Groups are for the second pass to cover, and base choice would refuse them.
        let groups = std::mem::take(&mut model.groups);
        for row in crate::generate(&model, options)?.rows {
            let cells = row.into_iter().enumerate().collect();
            model.required.push(RequiredRow { cells, is_optional: true });
        }
        model.groups = groups;
    }
    crate::generate(&model, &Options { strength, strategy: Strategy::Covering, ..options.clone() })
}
