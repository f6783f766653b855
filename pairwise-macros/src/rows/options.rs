//! The engine's options, from the attribute's settings and the variables.

use pairwise_core::{Options, Strength};

use crate::bind::Spec;
use crate::environment::Requests;

/// The most tests that one function becomes, unless `max_tests` says otherwise.
const DEFAULT_MAX_TESTS: usize = 5_000;

/// What the attribute alone asks for.
pub fn declared(spec: &Spec) -> Options {
    let settings = &spec.settings;
    let mut options = Options::default()
        .with_strength(settings.strength())
        .with_effort(settings.effort.as_ref().map(|setting| setting.value).unwrap_or_default())
        .with_seed(settings.seed.as_ref().map_or(0, |setting| setting.value))
        .with_strategy(settings.strategy())
        .with_max_rows(
            settings.max_tests.as_ref().map_or(DEFAULT_MAX_TESTS, |setting| setting.value),
        );
    options.rows = settings.rows.as_ref().map(|setting| setting.value);
    options
}

/// The strength that a variable asks for, if that is above the function's own.
pub fn raised(spec: &Spec, requests: &Requests) -> Option<Strength> {
    requests.strength.filter(|&strength| strength > spec.settings.covered_strength())
}

/// The options with the seed that a variable asks for.
pub fn for_this_build(spec: &Spec, requests: &Requests) -> Options {
    let declared = declared(spec);
    let seed = requests.seed.unwrap_or(declared.seed);
    declared.with_seed(seed)
}
