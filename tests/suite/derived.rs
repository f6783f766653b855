//! Arguments that are written as `Type::*`.

#![allow(clippy::enum_variant_names, reason = "`MacOs` is its name")]

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use pairwise::{Row, Values, pairwise};
use pretty_assertions::assert_eq;

use crate::listing::{count_with, pairs};
use crate::scratch::Scratch;

fn names(function: &str) -> Vec<String> {
    crate::listing::names(&format!("derived::{function}"))
}

#[derive(Values, Debug, PartialEq)]
enum Os {
    Linux,
    MacOs,
    Windows,
}

#[derive(Values, Debug, PartialEq)]
enum Compression {
    Off,
    Lz4,
    Zstd {
        #[values(1, 9, 19)]
        level: u8,
        is_long: bool,
    },
}

#[derive(Values, Debug)]
struct Config {
    os: Os,
    compression: Compression,
    checksum: Option<bool>,
    is_streaming: bool,
}

impl Config {
    /// Its part of a test's name, worked out from the real value.
    fn segments(&self) -> String {
        let compression = match self.compression {
            Compression::Zstd { level, is_long } => {
                format!(
                    "zstd__config_compression_level_{level}__config_compression_is_long_{is_long}"
                )
            }
            ref other => format!("{other:?}"),
        };
        let checksum = self.checksum.map_or("none".to_owned(), |is_on| format!("some_{is_on}"));
        let os = format!("{:?}", self.os).replace("Os", "_os");
        let streaming = self.is_streaming;
        format!("config_os_{os}__config_compression_{compression}__config_checksum_{checksum}__config_is_streaming_{streaming}").to_lowercase()
    }
}

#[pairwise(config = Config::*, input = ["", "abc"], constraint = config.os == Windows => !config.is_streaming)]
fn round_trip(#[row] row: Row, config: Config, _input: &str) {
    assert!(row.name().starts_with(&config.segments()), "{config:?}");
    assert!(config.os != Os::Windows || !config.is_streaming);
    assert_eq!(
        row.labels().len(),
        if matches!(config.compression, Compression::Zstd { .. }) { 7 } else { 5 }
    );
}

#[test]
fn a_variants_fields_are_combined_only_in_its_rows() {
    let tests = names("round_trip");
    assert_eq!((tests.len(), count_with(&tests, "config_compression_zstd")), (15, 9));
    // Among os 3, compression 3, checksum 3, streaming 2 and input 2, less the forbidden pair. Then
    // the level's 3 values and the flag's 2, each with the variant and the 10 values of the others.
    assert_eq!(pairs(&tests).len(), (67 - 1) + 5 * 11 + 6);
}

#[pairwise(os = Os::*, compression = Compression::*)]
fn enums(#[row] row: Row, os: &Os, _compression: Compression) {
    assert_eq!(row.label("os"), format!("{os:?}"));
}

#[pairwise(
    config = Config::*,
    constraint = !matches!(config.compression, Zstd { level, .. } if level > 9) || config.checksum.is_some(),
    constraint = config.compression != Compression::Zstd { level: 1, is_long: true },
    constraint = !matches!(config, Config { os: MacOs, compression: Lz4 | Off, .. }),
    constraint = config.os == Linux => config.compression.level < 19,
    include(config.compression = Zstd { level: 9, is_long: true }, config.os = Windows, config.checksum = None, config.is_streaming = true),
    group(config.os, config.checksum, config.is_streaming, strength = 3),
    should_panic(when = config.compression.level == 1 && config.os == Linux),
)]
fn ruled(config: Config) {
    let Config { os, compression, checksum, .. } = config;
    let level = if let Compression::Zstd { level, .. } = compression { level } else { 0 };
    assert!(level <= 9 || checksum.is_some() && os != Os::Linux);
    assert!(
        compression != Compression::Zstd { level: 1, is_long: true }
            && (level > 0 || os != Os::MacOs)
    );
    assert!(level != 1 || os != Os::Linux);
}

#[test]
fn rules_reach_the_fields() {
    let tests = names("ruled");
    let has =
        |parts: &[&str]| tests.iter().any(|name| parts.iter().all(|part| name.contains(part)));
    assert!(has(&["windows", "level_9", "is_long_true", "checksum_none", "streaming_true"]));
    assert!(has(&["linux", "compression_off"]) && has(&["linux", "level_1_", "__panics"]));
    let triple = |name: &String| {
        let is_grouped = |it: &&str| !it.contains("compression") && *it != "panics";
        name.split("__").filter(is_grouped).collect::<String>()
    };
    assert_eq!(tests.iter().map(triple).collect::<BTreeSet<_>>().len(), 18);
}

fn is_slow(checksum: Option<bool>) -> bool {
    checksum.is_none()
}

#[pairwise(config = Config::*)]
fn guarded(#[row] row: Row, config: Config) {
    if let Compression::Zstd { level: 19, .. } = config.compression {
        return;
    }
    match config.os {
        Os::Windows => {}
        _ => assert!(
            row.name().starts_with(&config.segments()) && !row.name().ends_with("__returns")
        ),
    }
}

#[pairwise(config = Config::*)]
fn decided(config: Config) {
    let Config { checksum, .. } = config;
    if !is_slow(checksum) {
        assert_ne!(config.segments(), "");
    }
}

#[test]
fn a_skip_depends_on_just_the_fields_that_it_reads() {
    let tests = names("guarded");
    assert!(tests.iter().all(|name| name.ends_with("__returns")
        == (name.contains("level_19") || name.contains("windows"))));
    assert_eq!(names("decided").len(), 3 * 15);
}

#[pairwise(config = Config::*, config.os = [Linux], config.compression = [Zstd], config.compression.level = [1, 9])]
fn narrowed(#[row] row: Row, config: Config) {
    assert!(row.name().starts_with(&config.segments()) && config.os == Os::Linux);
}

#[pairwise(config = Config::*, config.compression.level = [2, 22], config.checksum = [yes = Some(true)], constraint = config.os != MacOs)]
fn replaced(#[row] row: Row, config: Config) {
    assert!(row.name().starts_with(&config.segments().replace("some_true", "yes")), "{config:?}");
}

#[pairwise(config = Config::*, config.compression = [Compression::Off, Compression::Zstd { level: 3, is_long: true }])]
fn replaced_whole(config: Config) {
    assert!(matches!(
        config.compression,
        Compression::Off | Compression::Zstd { level: 3, is_long: true }
    ));
}

#[test]
fn a_test_can_narrow_or_replace_a_field() {
    assert_eq!((names("narrowed").len(), names("replaced_whole").len()), (6, 9));
    let tests = names("replaced");
    assert!(
        count_with(&tests, "config_compression_level_22") > 0
            && count_with(&tests, "config_os_mac_os") == 0
    );
}

#[pairwise(config = Config::*, config.checksum in [None, Some(true)], n in 0..3, where config.os != Os::Windows || n > 0)]
fn at_run_time(config: &Config, n: u8) {
    assert!(config.checksum != Some(false) && (config.os != Os::Windows || n > 0));
}

mod private {
    use super::{Duration, PathBuf};

    const LIMIT: u32 = 7;

    #[derive(pairwise::Values)]
    pub enum Retry {
        Never,
        After(#[values(short = Duration::ZERO, Duration::from_secs(1))] Duration),
        Between(#[values(1..3)] u8, bool),
        #[values(skip)]
        #[expect(dead_code, reason = "it is left out")]
        Forever(std::fs::File),
        #[cfg(any())]
        Elsewhere,
    }

    #[derive(pairwise::Values)]
    struct Proxy {
        is_secure: bool,
    }

    #[derive(pairwise::Values)]
    pub struct Client<'a> {
        retry: Option<Retry>,
        proxy: Option<Proxy>,
        flags: (bool, Option<super::Os>),
        #[values(0, LIMIT, #[invalid] 99, #[cfg(any())] MISSING, #[cfg(test)] #[alias(17)] 16)]
        r#type: u32,
        #[values("a/b", "c")]
        folder: PathBuf,
        #[values("x")]
        name: &'a str,
        #[values("-")]
        separator: std::borrow::Cow<'static, str>,
        #[values(skip)]
        note: String,
        #[cfg(any())]
        missing: Missing,
    }

    impl Client<'_> {
        pub fn check(&self, row: &pairwise::Row, note: &str) {
            let label = |name| row.labels().find(|(key, _)| *key == name).map(|(_, label)| label);
            let retry = self.retry.as_ref().map(|retry| match retry {
                Retry::After(wait) => format!(
                    "After {}",
                    wait.is_zero() == (label("c.retry.Some.After") == Some("short"))
                ),
                Retry::Between(n, is_on) => {
                    let written =
                        [label("c.retry.Some.Between.0"), label("c.retry.Some.Between.1")];
                    format!(
                        "Between {}",
                        written == [Some(&*n.to_string()), Some(&*is_on.to_string())]
                    )
                }
                _ => "Never true".to_owned(),
            });
            assert_eq!(retry, label("c.retry.Some").map(|name| format!("{name} true")));
            assert_eq!(
                self.proxy.as_ref().map(|it| it.is_secure.to_string()).as_deref(),
                label("c.proxy.is_secure")
            );
            assert_eq!(self.separator, "-");
            assert_eq!(self.flags.0.to_string(), row.label("c.flags.0"));
            assert_eq!(self.flags.1.is_none(), row.label("c.flags.1") == "None");
            assert_eq!(
                (self.r#type == 99, self.r#type == LIMIT),
                (row.is_invalid(), row.label("c.type") == "LIMIT")
            );
            assert_eq!(
                (self.folder.to_str(), self.name, &*self.note),
                (label("c.folder"), "x", note)
            );
        }
    }
}

use private::Client as Renamed;

#[pairwise(c = Renamed::*, constraint = c.r#type == 0 => matches!(c.retry, None | Some(Never | Between(1, _))))]
fn of_every_kind(#[row] row: Row, c: Renamed<'_>) {
    c.check(&row, "");
}

pairwise::model! { clients { c = crate::derived::private::Client::*, n = 0..2 } }

#[pairwise(model = clients(c), c.note = [given = String::from("given")])]
fn in_a_shared_model(#[row] row: Row, c: private::Client<'_>) {
    c.check(&row, "given");
}

#[pairwise(model = clients(n))]
fn left_out_of_a_model(_n: u8) {}

#[test]
fn what_is_left_out_is_in_no_row() {
    let all = names("of_every_kind").concat();
    assert!(all.contains("between") && !all.contains("forever") && !all.contains("missing"));
    assert_eq!((names("left_out_of_a_model").len(), names("enums").len()), (2, 15));
}

#[test]
fn a_type_of_another_crate_keeps_that_crates_features() {
    let test = r"#![cfg(test)]
        use options::*;
        #[pairwise::pairwise(size = Size::*)] fn sizes(size: Size) { assert!(size.bytes() < 100); }
        #[pairwise::pairwise(size = Size::*, constraint = size.bytes == 0 => size.is_exact)] fn misread(_size: Size) {}
        #[pairwise::pairwise(mode = Mode::*, n = 0..2, plan = 'plan.tsv')] fn planned(_mode: Mode, _n: u8) {}";
    let dependencies = "[dev-dependencies]\noptions = { path = 'options', features = ['values', 'big'] }\npairwise";
    let scratch = Scratch::with("deriving", "2024", dependencies, &test.replace('\'', "\""));
    scratch.write(
        "options/Cargo.toml",
        format!(
            "[package]\nname = 'options'\nedition = '2021'\n[features]\nvalues = ['dep:rows']\nbig = []\nhuge = []\n\
             [dependencies]\nrows = {{ package = 'pairwise', path = '{}', optional = true }}",
            env!("CARGO_MANIFEST_DIR")
        ),
    );
    scratch.write(
        "options/src/lib.rs",
        r#"#![deny(warnings, missing_docs, unreachable_pub, unused_qualifications)]
        //! Options.
        const NONE: u32 = 0;
        /// A size.
        #[cfg_attr(feature = "values", derive(rows::Values), values(crate = rows))]
        pub struct Size {
            #[cfg_attr(feature = "values", values(0, NONE, #[cfg(feature = "big")] 99, #[cfg(feature = "huge")] 999))]
            bytes: u32,
            is_exact: bool,
        }
        impl Size {
            /// Its bytes.
            pub fn bytes(&self) -> u32 { self.bytes * u32::from(self.is_exact) }
        }
        #[derive(rows::Values)] #[values(crate = rows)] #[non_exhaustive] #[allow(missing_docs)]
        pub enum Mode { Off, On { is_fast: bool } }"#,
    );
    _ = scratch.run("PAIRWISE_UPDATE=1 cargo test ::_update_plan").passes();
    assert!(scratch.read("plan.tsv").contains("mode\tmode.is_fast\tn\nOff\tn/a\t"));
    let output = scratch.run("cargo test -- --skip misread").passes();
    assert!(
        output.contains("sizes::size_bytes_99__") && output.contains("planned::mode_off__n_0 ")
    );
    scratch.run("cargo test misread").fails_with("the macro misread the rule");
}
