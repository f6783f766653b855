//! Models and rows as text, through the public API.

mod acts;
mod bad_input;
mod dimacs;
mod export;
mod pict;
mod plans;
mod rows;
mod slips;

use pairwise_core::format::{ReadOptions, read_model};
use pairwise_core::{Error, Model, Place, Row};

#[test]
fn the_manuals_models_generate() {
    let manual = std::fs::read_to_string("../docs/model-files.md").unwrap();
    let examples: Vec<&str> = manual.split("```").filter_map(|s| s.strip_prefix("text")).collect();
    assert_eq!(examples.len(), 2);
    for example in examples {
        let suite = pairwise_core::generate(&model(example), &Default::default()).unwrap();
        assert_eq!(suite.notices, []);
    }
}

fn model(text: &str) -> Model {
    read_model(text, &ReadOptions::default()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Each error's message, and the text that it points at.
fn faults(text: &str, error: &Error) -> Vec<(String, String)> {
    let faults = error.diagnostics().iter().map(|diagnostic| match &diagnostic.places[0] {
        Place::Text(range) => (diagnostic.message.clone(), text[range.clone()].to_owned()),
        place => panic!("{place:?} is not in the text"),
    });
    faults.collect()
}

#[track_caller]
fn assert_refused(text: &str, culprit: &str, message: &str) {
    let error = read_model(text, &ReadOptions::default()).expect_err(text);
    let [(actual, at)] = &faults(text, &error)[..] else { panic!("several errors: {error}") };
    assert!(actual.contains(message), "{actual}");
    assert_eq!(at, culprit, "{actual}");
}

fn all_rows(model: &Model) -> Vec<Row> {
    model.parameters.iter().fold(vec![Vec::new()], |rows, parameter| {
        let extend = |row: &Row| {
            (0..parameter.values.len()).map(|v| [&row[..], &[v]].concat()).collect::<Vec<_>>()
        };
        rows.iter().flat_map(extend).collect()
    })
}

/// The rows that keep the constraints, such as `a1 b2`.
fn valid_rows(text: &str) -> String {
    let model = model(text);
    let valid =
        all_rows(&model).into_iter().filter(|row| model.constraints.iter().all(|c| c.holds(row)));
    let spell =
        |row: Row| model.parameters.iter().zip(row).map(|(p, v)| &*p.values[v].name).collect();
    valid.map(spell).collect::<Vec<String>>().join(" ")
}

fn value_names(model: &Model) -> Vec<Vec<&str>> {
    model.parameters.iter().map(|p| p.values.iter().map(|v| &*v.name).collect()).collect()
}

/// Text that means something to one of the formats.
const AWKWARD: [&str; 40] = [
    "a",
    "A",
    "",
    " ",
    " a",
    "a,b",
    "a;b",
    "a|b",
    "a:b",
    "\"",
    "\"a\"",
    "a\"b",
    "a\tb",
    "a\nb",
    "a\r\nb",
    "~",
    "~a",
    "<p0>",
    "Some(1)",
    "=1+1",
    "'=1+1",
    "-O2",
    "-1",
    "1",
    "1.0",
    "0x1",
    "1e3",
    "*",
    "?",
    "# a",
    "\\",
    "]",
    "[a]",
    "$a",
    "a @ 2",
    "IF",
    "日本語",
    "{a}",
    "a、b",
    "sep=",
];

fn awkward_names(random: &mut fastrand::Rng, count: usize) -> Vec<&'static str> {
    random.choose_multiple(AWKWARD, count)
}
