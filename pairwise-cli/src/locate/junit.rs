//! Reads the JUnit XML that nextest and libtest write.

use super::transcript::{Binary, Transcript};
use crate::xml::Element;

pub const ROOTS: [&str; 2] = ["testsuites", "testsuite"];

/// Adds the tests in an element and in all that it holds.
pub fn read(element: &Element, transcript: &mut Transcript) {
    let binary = match (element.attribute("name"), element.attribute("package")) {
        // Libtest calls every binary so.
        (Some("test"), Some("test")) => transcript.unnamed_binary(),
        (name, _) => Binary::Nextest(name.unwrap_or_default().to_owned()),
    };
    element.all("testcase").for_each(|case| read_case(case, &binary, transcript));
    element.all("testsuite").for_each(|suite| read(suite, transcript));
}

fn read_case(case: &Element, binary: &Binary, transcript: &mut Transcript) {
    let has = |names: &[&str]| names.iter().any(|name| case.all(name).next().is_some());
    let failed_last = has(&["failure", "error"]);
    let has_failed = failed_last || has(&["flakyFailure", "flakyError"]);
    // A test may be skipped, and then fail in its tear-down.
    let is_skipped = has(&["skipped"]);
    if is_skipped && !has_failed {
        return;
    }
    // Nextest puts the whole path in the name, and libtest puts the modules in the class.
    let name = match (case.attribute("classname"), case.attribute("name").unwrap_or_default()) {
        (Some(class), name) if !name.contains("::") && case_is_in_module(class, binary) => {
            format!("{class}::{name}")
        }
        (_, name) => name.to_owned(),
    };
    let test = transcript.tests.entry((binary.clone(), name)).or_default();
    test.passed |= !failed_last && !is_skipped;
    test.failed |= has_failed;
    for child in &case.children {
        for output in child.children.iter().chain([child]) {
            transcript.read_output(binary, &output.text);
        }
    }
}

fn case_is_in_module(class: &str, binary: &Binary) -> bool {
    !matches!(binary, Binary::Nextest(suite) if suite == class)
}
