//! Values after `in` and rules after `where`, in functions that pass.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use pairwise::__private::run_time::Share;
use pairwise::{Row, pairwise};
use pretty_assertions::assert_eq;

use crate::listing::{names, pairs};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Codec {
    Plain,
    Lz4,
    Zstd,
}

const CODECS: &[Codec] = &[Codec::Plain, Codec::Lz4, Codec::Zstd];
const MAX_LEVEL: u8 = 3;

impl Codec {
    fn supports(self, level: u8) -> bool {
        level <= self as u8 || self == Self::Zstd
    }
}

/// The names of the rows that one function has run.
struct Log(Mutex<Vec<String>>);

impl Log {
    const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    fn add(&self, row: Row) {
        self.0.lock().unwrap().push(row.name().to_owned());
    }

    /// Those that it runs in a call of its test. The harness may be running that test as well.
    fn of<E: std::fmt::Debug>(&self, test: fn(Share) -> Result<(), E>) -> BTreeSet<String> {
        test(Share::Usual).unwrap();
        self.0.lock().unwrap().iter().cloned().collect()
    }
}

static ROUND_TRIPS: Log = Log::new();

#[pairwise(codec in CODECS, level in 0..=MAX_LEVEL, threads = [1, 4], where codec.supports(level))]
fn round_trip(#[row] row: Row, codec: Codec, level: u8, threads: usize, _has_checksum: bool) {
    assert!(codec.supports(level) && threads > 0);
    assert_eq!(row.label("codec"), format!("{codec:?}"));
    ROUND_TRIPS.add(row);
}

#[test]
fn one_test_runs_every_feasible_pair() {
    assert_eq!(names("run_time::round_trip"), ["rows"]);
    let rows = ROUND_TRIPS.of(__pairwise_round_trip_rows);
    assert_eq!(pairs(&rows).len(), 7 + 6 + 6 + 8 + 8 + 4);
    assert_eq!(rows.len(), 10);
}

static MIXED: Log = Log::new();

#[pairwise(
    codec in CODECS.iter().copied(),
    divisor = [#[invalid] 0, 1, #[alias(3)] 2],
    size in [0, 1, 2, 1 << 40],
    name = ["a", "b"],
    constraint = name == "b" => is_on,
    where divisor != 3 => size > 0 || codec == Codec::Lz4,
    should_panic(when = divisor.is_invalid(), expected = "divide"),
    ignore(when = size == 2 && codec == Codec::Zstd),
    invalid(where name == "a" && divisor == 2),
    include(codec = Plain, size = 1 << 40, divisor = 1, name = "b"),
    group(codec, name, is_on, strength = 3),
)]
fn mixed(
    #[row] row: Row,
    codec: Codec,
    divisor: u64,
    size: u64,
    name: &str,
    is_on: bool,
) -> Result<(), String> {
    if size == 1 && !is_on {
        assert!(row.name().ends_with("__returns") || divisor == 0);
        MIXED.add(row);
        return (1 / divisor).try_into().map(|_: u8| ()).map_err(|_| String::new());
    }
    MIXED.add(row);
    assert_eq!(row.is_invalid(), divisor == 0 || name == "a" && divisor == 2);
    assert!((size, codec) != (2, Codec::Zstd) && size / divisor <= size);
    Ok(())
}

#[test]
fn the_other_options_work_beside_them() {
    let rows = MIXED.of(__pairwise_mixed_rows);
    assert!(
        rows.iter()
            .any(|name| name.starts_with("codec_plain__divisor_1__size_1099511627776__name_b"))
    );
    for part in ["divisor_3", "__invalid__panics", "__returns"] {
        assert!(rows.iter().any(|name| name.contains(part)), "{part} in {rows:?}");
    }
}

#[pairwise(a in 0..4, b in 0..4, c in 0..2, where a / (b + c) < 3, where b + c > 0)]
fn a_rule_may_rely_on_another(a: u8, b: u8, c: u8) {
    assert!(a / (b + c) < 3);
}

#[pairwise(
    word in ["a b".to_owned(), "A B".to_owned(), "a b".to_owned()],
    fixed in ["x"],
    path in [PathBuf::from("/tmp")],
    (n, square) in (1..4).map(|n| (n, n * n)),
    buffer in [vec![1]],
    owned = [&String::from("y"), "z"],
    where word.len() + fixed.len() > n,
)]
fn borrowed(
    word: &str,
    fixed: &'static str,
    path: &Path,
    n: usize,
    square: usize,
    buffer: &mut Vec<u8>,
    owned: &str,
) {
    buffer.push(2);
    assert!(
        word.len() == 3
            && fixed != owned
            && path.has_root()
            && n * n == square
            && buffer.len() == 2
    );
}

#[pairwise(T = [u8, Vec<u8>], N = [1, 64], text = ["a", 1], n in 1..3, where size_of::<T>() * N * n <= 128)]
fn generic<T: Default, const N: usize>(text: impl std::fmt::Display, n: usize) {
    assert!(size_of::<[T; N]>() * n <= 128 && text.to_string().len() == 1);
}

#[pairwise(n in 0..3, should_panic(when = n == 1))]
#[tokio::test]
async fn asynchronous(n: u8, _flag: bool) {
    tokio::task::yield_now().await;
    assert!(n != 1);
}

#[pairwise(n in 0..3)]
#[should_panic(expected = "each row")]
fn always_panics(n: u8) {
    panic!("each row, such as {n}");
}

#[derive(Default)]
struct Config {
    level: u8,
    is_fast: bool,
    limits: (usize, usize),
    name: &'static str,
}

#[pairwise(config.level in 1..=MAX_LEVEL, config.is_fast = [false, true], where config.is_fast => config.level < 3)]
fn fields_after_in(config: &Config, _flag: bool) {
    assert!(config.level > 0 && (!config.is_fast || config.level < 3));
}

#[pairwise(
    config.level = [1, MAX_LEVEL],
    config.is_fast = [false, true],
    config.limits.1 = 1..3,
    constraint = config.is_fast => config.level == 1,
    include(config.level = 1, config.limits.1 = 2),
)]
fn fields(config: Config) {
    assert!((!config.is_fast || config.level == 1) && config.name.is_empty());
    assert!(config.limits.0 < config.limits.1);
}

#[test]
fn fields_are_parameters() {
    let tests = names("run_time::fields");
    assert_eq!(pairs(&tests).len(), 11);
    assert!(tests[0].starts_with("config_level_1__config_is_fast_false__config_limits_1_"));
}

#[pairwise(n in 0..3, limit in [None, Some(1)], where (n == 0 || (is_on => matches!(n, 1))))]
fn nested_implication(n: u8, limit: Option<u8>, is_on: bool) {
    let Some(limit) = limit else { return };
    assert!(n <= limit || !is_on);
}

pairwise::model! {
    compression { codec in CODECS, level in 0..=MAX_LEVEL, threads = [1, 4], where codec.supports(level) }
}

#[pairwise(model = compression(threads))]
fn only_threads(_threads: u8) {}

#[test]
fn a_rule_about_parameters_that_are_left_out_is_left_out_too() {
    assert_eq!(names("run_time::only_threads"), ["threads_1", "threads_4"]);
}

#[derive(Clone, Debug)]
struct Window {
    level: u8,
}

// Each `level` here is a field or a binding, and not the parameter.
#[pairwise(
    level = [1, 2],
    window in [Window { level: 3 }],
    sum in [1, 2].into_iter().scan(0, |level, n| { *level += n; Some(*level) }),
    below in { let level = 2; 0..level },
    (codec, name) in [(Codec::Lz4, "lz4"), (Codec::Zstd, "zstd")],
    where { let level = level + 1; level > below },
    include(codec = Zstd, name = "zstd", level = 2),
)]
fn own_names(level: u8, window: &Window, sum: u8, below: u8, codec: Codec, name: &str) {
    assert!(level < window.level && sum % 2 == 1 && below < 2);
    assert_eq!(format!("{codec:?}").to_lowercase(), name);
}

thread_local!(static VISITS: std::cell::RefCell<Vec<[u8; 2]>> = std::cell::RefCell::default());

#[pairwise(x in 0..3, y in 3..6)]
fn grid(x: u8, y: u8) {
    VISITS.with_borrow_mut(|visits| visits.push([x, y]));
}

#[test]
fn the_best_rows_run_first() {
    __pairwise_grid_rows(Share::Usual).unwrap();
    let visits = VISITS.take();
    let last_run = &visits[visits.len() - 9..];
    assert_eq!(BTreeSet::from_iter(last_run[..3].as_flattened()).len(), 6, "{visits:?}");
}
