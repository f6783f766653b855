//! The extra rows that `cargo pairwise test` asks for, to find the cause of a failure.

use pairwise_core::Model;
use pairwise_core::internal::exchange::{Probes, Wire};
use pairwise_core::internal::names;

use super::aliases::Aliases;
use super::row::Test;

/// What the command needs to choose such rows.
pub struct Described {
    /// What its requests call the function.
    pub key: u64,
    pub model: Model,
}

/// Adds the rows that `request` has for this function.
pub fn add(aliases: &Aliases, request: &str, tests: &mut Vec<Test>) -> Described {
    let Aliases { spec, model, .. } = *aliases;
    let mut enabled: Model = model.clone();
    enabled.constraints.append(&mut spec.enabled_values());
    let key = names::hash(&format!("{} {}", spec.module(), enabled.encode()));
    // If the command is of another version, it learns that from the description.
    let probes = Probes::decode(request).unwrap_or_default();
    for forms in probes.iter().filter(|probes| probes.key == key).flat_map(|probes| &probes.rows) {
        let (row, turns): (Vec<usize>, _) = forms.iter().map(|id| (id.value, id.form)).unzip();
        let test = Test::new(model, &row, turns);
        if aliases.allows(&test) && tests.iter().all(|other| other.cells != test.cells) {
            tests.push(test);
        }
    }
    Described { key, model: enabled }
}
