//! The command on rows that lack the fields of other variants, and on labels that were cut short.

use std::process::Command;

use crate::Run;
use crate::test::User;

const SOURCE: &str = r#"
    #![cfg(test)]
    #![allow(dead_code)]
    #[derive(pairwise::Values)]
    enum Compression { Off, Lz4 { is_fast: bool }, Zstd { #[values(1, 9, 19)] level: u8, is_long: bool } }
    #[derive(pairwise::Values)]
    struct Config { compression: Compression, checksum: Option<bool>, is_streaming: bool }

    #[pairwise::pairwise(config = Config::*, input = ["", "abc"])]
    fn by_field(config: Config, _input: &str) {
        assert!(!matches!(config.compression, Compression::Zstd { level: 9, .. }));
    }
    #[pairwise::pairwise(config = Config::*, input = ["", "abc"])]
    fn by_absence(config: Config, _input: &str) {
        assert!(matches!(config.compression, Compression::Zstd { .. }));
    }
    #[pairwise::pairwise(config = Config::*, data in [vec![], vec![7; 30]])]
    fn shared(_config: Config, _data: Vec<u8>) {}
"#;

#[test]
fn causes_and_filters_reach_the_fields_of_a_variant() {
    let user = User::new("conditional", SOURCE);
    let causes = ["config.compression.level = 9 ", "config.compression != Zstd "];
    let run = user.run("test --lib by_");
    run.assert(101, &causes);
    assert!(!run.stdout.contains("n/a"), "{}", run.stdout);

    let log = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("conditional.log");
    std::fs::write(&log, &run.stdout).unwrap();
    let located = Run::of(Command::new(env!("CARGO_BIN_EXE_pairwise")).arg("locate").arg(log));
    located.assert(1, &[causes[0], "config.compression != "]);
    assert!(!located.stdout.contains("n/a"), "{}", located.stdout);

    user.run("test --lib by_field --only config.compression.level=19").assert(0, &["3 passed"]);
    user.run("test --lib shared --only config.compression.level=9").assert(0, &["3 rows passed"]);
    let mut whole = user.command("test --lib shared --only");
    Run::of(whole.arg(format!("data={:?}", [7; 30]))).assert(0, &["rows passed"]);
}
