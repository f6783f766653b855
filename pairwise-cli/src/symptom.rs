//! Reads from a command's output how it failed, so that different faults are told apart.

use std::collections::HashMap;
use std::sync::LazyLock;

use anstream::adapter::strip_str;
use pairwise_core::Symptom;
use regex_lite::{Captures, Regex};

use crate::children::Ending;

/// What the standard panic hook prints, up to the next empty line or note.
static PANIC: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"thread '(?<thread>[^\n]*)'(?: \(\d+\))? panicked at (?<place>[^\n]+:\d+:\d+):\r?\n(?<text>(?:[^\n]*\S[^\n]*\n?){0,3})";
    Regex::new(pattern).expect("it is valid")
});
/// An error of rustc, whose message may take more than one line.
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?m)^(?<text>(?<code>error(?:\[E\d+\])?): .*)\n(?: +\S.*\n)*? *--> (?<place>.+:\d+:\d+)";
    Regex::new(pattern).expect("it is valid")
});

/// Success, or else the first compiler error, a panic, or the exit status with the last line printed.
pub fn of_command(ending: &Ending) -> Result<(), Symptom> {
    if ending.has_passed() {
        return Ok(());
    }
    Err(in_output(&strip_str(&ending.output).to_string(), ending.reason()))
}

fn in_output(output: &str, reason: String) -> Symptom {
    if let Some(error) = ERROR.captures(output) {
        let place = &error["place"];
        return Symptom::new(
            format!("{place} {}", &error["code"]),
            format!("{place}: {}", &error["text"]),
        );
    }
    // Libtest lists its failures as they end, so the first is not the same one each time.
    let panics = output.split("\n---- ").filter_map(|section| PANIC.captures(section));
    panics.map(|panic| of_panic(&panic)).min_by_key(|panic| panic.place.clone()).unwrap_or_else(
        || {
            let message = match output.trim_end().lines().next_back() {
                Some(line) => format!("{reason}, after `{}`", line.trim()),
                None => reason.clone(),
            };
            Symptom::new(reason, message)
        },
    )
}

/// The same for a process that ran one test.
pub fn of_test(test: &str, ending: &Ending) -> Result<(), Symptom> {
    if ending.has_passed() {
        return Ok(());
    }
    let (output, reason) = (&ending.output, ending.reason());
    Err(panics_by_thread(output).remove(test).unwrap_or_else(|| {
        let starts = ["Error: ", "note: test did not panic"];
        let line = output.lines().rfind(|line| starts.iter().any(|start| line.starts_with(start)));
        Symptom::new(reason.clone(), line.map_or(reason, str::to_owned))
    }))
}

/// The last panic of each thread, as it caught any others. A test's thread has the test's name.
pub fn panics_by_thread(output: &str) -> HashMap<String, Symptom> {
    let plain = strip_str(output).to_string();
    PANIC
        .captures_iter(&plain)
        .map(|panic| (panic["thread"].to_owned(), of_panic(&panic)))
        .collect()
}

fn of_panic(panic: &Captures) -> Symptom {
    let is_message = |line: &&str| {
        !["note: run with", "stack backtrace:"].iter().any(|start| line.starts_with(start))
    };
    let text = Vec::from_iter(panic["text"].lines().map(str::trim).take_while(is_message));
    Symptom::new(panic["place"].to_owned(), format!("{}: {}", &panic["place"], text.join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_known_by_its_error_its_panic_or_its_status() {
        let warning = "warning: unused import\n --> src/lib.rs:1:5\n\n";
        let error =
            "error[E0425]: no `poll`\n  --> src/net.rs:12:9\n   |\n\nerror: other\n --> a.rs:1:1\n";
        let panic = |name: &str| {
            format!(
                "\n---- {name} stdout ----\n\nthread '{name}' (7) panicked at src/{name}.rs:3:5:\r\n\
                 unequal\r\n  left: 1\nnote: run with `RUST_BACKTRACE=1`\n"
            )
        };
        for (output, place, message) in [
            (
                format!("{warning}{error}"),
                "src/net.rs:12:9 error[E0425]",
                "src/net.rs:12:9: error[E0425]: no `poll`",
            ),
            (
                format!("{warning}{}{}", panic("b"), panic("a")),
                "src/a.rs:3:5",
                "src/a.rs:3:5: unequal left: 1",
            ),
            (
                format!("{warning}error: no server\n\n"),
                "timed out",
                "timed out, after `error: no server`",
            ),
            (String::new(), "timed out", "timed out"),
        ] {
            assert_eq!(
                in_output(&output, "timed out".into()),
                Symptom::new(place.into(), message.into())
            );
        }
    }
}
