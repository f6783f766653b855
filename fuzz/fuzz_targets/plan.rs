//! Updating a plan, and rewriting a file of rows. A model may come first, before a form feed.

#![no_main]

use pairwise_core::format::{ReadOptions, read_model};
use pairwise_core::internal::format::plan::{self, Plan, Review};
use pairwise_core::{Error, Model, Options, Place};
use pairwise_fuzz::{MODEL, check_range, check_rewrite};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (model, text) = text.split_once('\x0c').unwrap_or((MODEL, &text));
    check_rewrite(model, text.as_bytes());
    let Ok(model) = read_model(model, &ReadOptions::default()) else { return };
    let names = Vec::from_iter(model.parameters.iter().map(|parameter| &*parameter.name));
    _ = plan::labels(text, &names);
    match review(text, &model) {
        Ok(Review { update: Some(update), .. }) => {
            let plan::Signature { before, after, .. } = plan::Signature::of(&update.text);
            let signed = format!("{before}a::f{after}");
            assert_eq!(plan::Signature::of(&signed).owner.as_deref(), Some("a::f"));
            assert!(
                review(&signed, &model).is_ok_and(|again| again.update.is_none()),
                "{signed:?}"
            );
        }
        Ok(_) => {}
        Err(error) => {
            for place in error.diagnostics().iter().flat_map(|diagnostic| &diagnostic.places) {
                if let Place::Text(range) = place {
                    check_range(text, range);
                }
            }
        }
    }
});

fn review(text: &str, model: &Model) -> Result<Review, Error> {
    let plan = Plan::read(text, model)?;
    let (keeping, options) = plan.request(&Options::default());
    plan.review(pairwise_core::generate(&keeping, &options)?, options.strength)
}
