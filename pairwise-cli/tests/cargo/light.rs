//! A crate that turns off the feature `run-time`.

use pretty_assertions::assert_eq;

use crate::Run;
use crate::test::User;

const SOURCE: &str = r#"
    #![cfg(test)]
    #[pairwise::pairwise(a = [1, 2, 3], b = [1, 2, 3], c = [1, 2, 3], constraint = a == 1 => b != 1, plan = "p.tsv")]
    fn sum(a: u8, b: u8, c: u8) { assert!(a + b < 6 || c == 0); }
"#;

fn light(name: &str, source: &str) -> User {
    let user = User::new(name, source);
    user.0
        .write("Cargo.toml", &(user.0.read("Cargo.toml") + "\npairwise.default-features = false"));
    user
}

#[test]
fn all_but_in_and_where_works() {
    let user = light("light", SOURCE);
    user.run("update").assert(0, &["wrote "]);
    assert!(user.0.read("p.tsv").contains("# written for light::sum\n"));
    user.run("show").assert(0, &["rows cover all 26 pairs"]);
    user.run("export -o models").assert(0, &["light.sum.tsv"]);
    user.run("test --lib").assert(101, &["cause: a = 3, b = 3 "]);
    user.run("test --lib --only a=2").assert(0, &["a_2__b_1", " 0 failed"]);

    let source = "#[cfg(test)] #[pairwise::pairwise(n in 0..2)] fn values(_n: u8) {}
        #[cfg(test)] #[pairwise::pairwise(where a || b)] fn rule(a: bool, b: bool) {}";
    user.0.write("src/lib.rs", source);
    let parts = ["need the feature `run-time` of `pairwise`", "lib.rs:1:35", "2 previous errors"];
    user.run("test --lib").assert(101, &parts);
}

/// How many builds of the engine cargo reports for the tests.
fn builds_of_engine(user: &User, flags: &str) -> usize {
    let line = format!("test --lib --no-run --message-format json {flags}");
    let run = Run::of(&mut user.command(&line));
    run.assert(0, &[]);
    let messages = cargo_metadata::Message::parse_stream(run.stdout.as_bytes()).flatten();
    let engines = messages.filter(|message| {
        matches!(message, cargo_metadata::Message::CompilerArtifact(artifact) if artifact.target.name == "pairwise_core")
    });
    engines.count()
}

#[test]
fn the_engine_is_built_once() {
    assert_eq!(builds_of_engine(&User::new("engine_default", ""), ""), 1);
    assert_eq!(builds_of_engine(&light("engine_light", ""), "--release"), 1);
}
