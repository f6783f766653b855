//! What a build's output tells beside its verdict.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anstream::adapter::strip_str;
use cargo_metadata::Package;
use regex_lite::Regex;
use serde_json::Value;

/// How libtest and nextest begin a run.
static TESTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(?:running| +Starting) (\d+) (?:test|benchmark)").expect("it is valid")
});
/// A line that ends a diagnostic: an empty one, another diagnostic, or a status such as `Checking`.
static END: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:$|warning\b|error\b| {1,9}[A-Z][a-z-]+ )").expect("it is valid")
});

/// Takes cargo's JSON messages out, and returns the features of each target that it built of a package.
pub fn take_artifacts(output: &mut String, package: &Package) -> Vec<BTreeSet<String>> {
    let (messages, rest): (Vec<_>, Vec<_>) =
        output.split_inclusive('\n').partition(|line| line.starts_with(r#"{"reason":""#));
    let messages = messages.into_iter().flat_map(serde_json::from_str::<Value>);
    // By its source, as the package has another id in a mirror.
    let is_ours = |message: &Value| {
        let is_named = |target: &cargo_metadata::Target| {
            let path = message["target"]["src_path"].as_str();
            !target.is_custom_build()
                && message["target"]["name"] == target.name
                && path.is_some_and(|it| {
                    same_file::is_same_file(it, &target.src_path).is_ok_and(|same| same)
                })
        };
        message["reason"] == "compiler-artifact" && package.targets.iter().any(is_named)
    };
    let features = messages.filter(is_ours).map(|mut message| message["features"].take());
    let features = features.flat_map(serde_json::from_value).collect();
    *output = rest.concat();
    features
}

/// How many tests began, if a harness said so.
pub fn tests(output: &str) -> Option<usize> {
    let plain = strip_str(output).to_string();
    TESTS.captures_iter(&plain).flat_map(|found| found[1].parse::<usize>()).reduce(|a, b| a + b)
}

/// The lines of each diagnostic of a level, which is `warning` or `error`.
pub fn diagnostics(output: &str, level: &str) -> Vec<Vec<String>> {
    let lines = Vec::from_iter(strip_str(output).to_string().lines().map(str::to_owned));
    let is_start =
        |line: &str| line.strip_prefix(level).is_some_and(|it| it.starts_with([':', '[']));
    let pieces = lines.chunk_by(|_, next| !END.is_match(next));
    pieces.filter(|lines| is_start(&lines[0])).map(<[_]>::to_vec).collect()
}
