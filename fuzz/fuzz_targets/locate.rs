//! The output of `cargo test` and `cargo nextest run`, as `pairwise locate` reads it.

#![no_main]
#![allow(dead_code, reason = "only part of each included module is called")]

#[path = "../../pairwise-cli/src/locate/functions.rs"]
mod functions;
#[path = "../../pairwise-cli/src/message.rs"]
mod message;
#[path = "../../pairwise-cli/src/locate/runs.rs"]
mod runs;
#[path = "../../pairwise-cli/src/source.rs"]
mod source;
#[path = "../../pairwise-cli/src/locate/text.rs"]
mod text;
#[path = "../../pairwise-cli/src/locate/transcript.rs"]
mod transcript;
#[path = "../../pairwise-cli/src/wording.rs"]
mod wording;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut transcript = transcript::Transcript::default();
    transcript.read(&String::from_utf8_lossy(bytes));
    let has_failure = transcript.tests.values().any(|test| test.failed && !test.passed);
    match runs::conclude(&transcript, bytes.len().is_multiple_of(2)) {
        Ok(conclusion) => {
            assert!(!conclusion.paragraphs.is_empty());
            assert!(conclusion.has_failed || !has_failure);
        }
        Err(_) => assert!(transcript.tests.is_empty()),
    }
});

// What `runs` takes from the command's own module.

struct Conclusion {
    paragraphs: Vec<String>,
    has_failed: bool,
}

fn paragraph(heading: &str, lines: Vec<String>) -> String {
    heading.to_owned() + &lines.concat()
}
