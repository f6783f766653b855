//! The extra rows that `cargo pairwise test` asks for, to find the cause of a failure.

use pairwise_core::internal::{description, encoding, names};
use pairwise_core::{Model, Options};

use super::aliases::Aliases;
use super::row::Test;

/// What the command needs to choose such rows.
#[derive(Default)]
pub struct Described {
    pub key: String,
    pub model: String,
}

/// Adds the rows that the lines of `request` give this function's key.
pub fn add(aliases: &Aliases, request: &str, tests: &mut Vec<Test>) -> Described {
    let Aliases { spec, model, .. } = *aliases;
    let mut enabled: Model = model.clone();
    enabled.constraints.append(&mut spec.enabled_values());
    let text = encoding::encode(&enabled, &Options::default(), &[]);
    let key = format!("{:x}", names::hash(&format!("{} {text}", spec.module())));
    for line in request.lines() {
        let Some(cells) = line.strip_prefix(&key).and_then(description::read_cells) else {
            continue;
        };
        let (row, turns): (Vec<usize>, _) = cells.into_iter().unzip();
        let test = Test::new(model, &row, turns);
        if aliases.allows(&test) && tests.iter().all(|other| other.cells != test.cells) {
            tests.push(test);
        }
    }
    Described { key, model: text }
}
