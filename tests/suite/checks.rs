//! What rests on spelling is checked against the real values. That stops a wrong row, and asks
//! nothing of a right one.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::Display;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use pairwise::pairwise;

use crate::scratch::Scratch;

/// It has no trait, and its variants are not imported.
enum Store<T = u8> {
    Memory,
    Disk(T),
    Remote {
        retries: u8,
    },
    #[cfg(false)]
    Tape,
}

struct Connection(u8);

impl Connection {
    const LOCAL: Self = Self(0);

    fn open(port: u8) -> Self {
        OPENED.set(OPENED.get() + 1);
        Self(port)
    }
}

thread_local!(static OPENED: Cell<u8> = const { Cell::new(0) });

const DEFAULT_STORE: Store = Store::Disk(7);
const MAX: &str = "of another type than the listed `MAX`";
static NAME: &str = "static";

#[pairwise(
    store = [Store::Memory, Store::Disk(1), DEFAULT_STORE, Store::Remote { retries: 2 }, #[cfg(false)] Store::Tape],
    spare = [None, Some(Store::Memory), Some(Store::Disk(1))],
    constraint = store == Memory => spare == None,
    constraint = matches!(store, Disk(1) | Tape) => spare != Some(Disk(1)),
    constraint = store == Tape || store == Remote { retries: 2 } => spare.is_some(),
    include(store = Disk(1), spare = Some(Memory)),
)]
fn without_traits(store: Store, spare: Option<Store>) {
    match store {
        Store::Memory => assert!(spare.is_none()),
        Store::Disk(n) => assert!(n == 7 || !matches!(spare, Some(Store::Disk(_)))),
        Store::Remote { retries } => assert!(retries == 2 && spare.is_some()),
    }
}

#[pairwise(
    first = [Connection::LOCAL, Connection::open(1)],
    second = [Connection::LOCAL, two = Connection::open(2), Connection::open(1)],
    constraint = first == Connection::open(1) => second != two,
    constraint = matches!(first, LOCAL) => first != second,
)]
fn evaluated_once(first: Connection, second: Connection) {
    assert_eq!(OPENED.get(), u8::from(first.0 > 0) + u8::from(second.0 > 0));
}

#[pairwise(
    bytes = [&[], &[1, 2]],
    text = [Cow::Borrowed("a"), "b".into(), NAME.into()],
    shown = [&1, &Duration::ZERO.as_secs()],
    step = [u8::count_ones, u8::count_zeros],
    n = [0, u8::MAX],
    constraint = bytes == &[] => text == "b",
    constraint = bytes.len() > 1 && shown == &1 => step == count_ones && n < MAX,
)]
fn coerced(bytes: &[u8], text: Cow<'_, str>, shown: &dyn Display, step: fn(u8) -> u32, n: u8) {
    assert!(!bytes.is_empty() || text == "b");
    assert!(bytes.is_empty() || shown.to_string() != "1" || step(n) == 0, "{MAX}");
}

#[pairwise(
    T = [u8, Vec<u8>, str],
    N = [0, usize::BITS as usize, LARGE],
    item = [None::<u8>, Some("a"), Some(1.5)],
    name = [NAME, 'c'],
    constraint = T == Vec<u8> => N != 0 && item.is_some() && name == NAME,
    constraint = matches!(item, Some("a")) => T != str,
)]
#[track_caller]
fn generic<'a, T: ?Sized + 'a, const N: usize, I>(
    item: Option<I>,
    name: impl Display,
) -> Result<(), String>
where
    I: Display,
{
    let is_vector = std::any::type_name::<&'a T>().contains("Vec");
    if is_vector && (N == 0 || item.is_none()) { Err(name.to_string()) } else { Ok(()) }
}

const LARGE: usize = 1000;

#[pairwise(wait = [Duration::ZERO, Duration::from_millis(1)], constraint = is_quick => wait == ZERO)]
#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn asynchronous(wait: Duration, is_quick: bool) {
    tokio::task::yield_now().await;
    assert!(!is_quick || wait.is_zero());
}

#[pairwise(
    path = ["/usr/bin".into(), "/etc".into()],
    constraint = path.starts_with("/usr") => address == "::1",
    constraint = path == "/etc" => address != "::1",
)]
fn converted(path: PathBuf, #[values("::1", "127.0.0.1")] address: IpAddr) {
    assert_eq!(path.starts_with("/usr"), address.is_ipv6());
}

#[pairwise(
    (store, n) = [first = (Store::Memory, 1), (Store::Memory, 2)],
    wait = [Duration::ZERO, Duration::MAX],
    constraint = store == first => wait == ZERO,
    ignore(when = wait == Duration::MAX && n == 2),
)]
fn linked(_store: Store, n: u8, wait: Duration) {
    assert!(n != 1 || wait.is_zero());
}

type Count = u8;

// `&&` keeps the subtraction from the rows where it would overflow.
#[pairwise(a = [0, 5, 200], b = [0, 4], constraint = is_near => a >= b && a - b < 2)]
fn hidden_type(a: Count, b: Count, is_near: bool) {
    assert!(!is_near || a - b < 2);
}

// The argument has the function's name, and the body imports what its guard names.
#[pairwise(store = [Store::Memory, Store::Disk(1), Store::Disk(9)], a = 0..2, b = 0..2)]
fn store(store: Store, a: u8, b: u8) {
    use Store::{Disk, Remote};

    if matches!(store, Disk(n) if n > 5) && a != 7 || matches!(store, Remote { .. }) {
        return;
    }
    assert!(a + b < 3);
}

#[test]
fn a_misread_rule_fails_and_names_the_value() {
    let source = r#"#![cfg(test)]
        #![allow(unused)]
        use std::{net::IpAddr, path::PathBuf, time::Duration};
        use pairwise::pairwise;

        const MAX: u32 = 10;
        const ZERO: u32 = 0;
        const FAST: &str = "slow";
        const DEFAULT: Os = Os::Linux;
        const FIXED: Option<Os> = Some(Os::Linux);
        mod v1 { pub const LIMIT: u32 = 1; }
        mod v2 { pub const LIMIT: u32 = 2; }
        use v1::LIMIT;
        enum Os { Linux, Mac, Bsd(u8) }
        use Os::*;
        #[derive(Default)] struct Config { n: u32 }
        enum Protocol { TCP, UDP }
        const USUAL: Protocol = Protocol::TCP;
        const PAIR: (u8, u8) = (0, 0);
        type Byte = u8;
        type Small = i8;
        type Real = f32;

        #[pairwise(n = [ZERO, 0, 8], constraint = on => n != 0)] fn constant(n: u32, on: bool) {}
        #[pairwise(n = [0, 11, u32::MAX], constraint = on => n <= MAX)] fn own_constant(n: u32, on: bool) {}
        #[pairwise(n = [LIMIT, 3], constraint = on => n == v2::LIMIT)] fn longer_path(n: u32, on: bool) {}
        #[pairwise(n = [LIMIT, 3], include(n = v2::LIMIT))] fn included(n: u32) {}
        #[pairwise(s = ["FAST", "slow"], constraint = on => s == FAST)] fn bare_word(s: &str, on: bool) {}
        #[pairwise(os = [Os::Linux, Linux, Mac], constraint = on => os != Linux)] fn two_paths(os: Os, on: bool) {}
        #[pairwise(os = [DEFAULT, Linux], constraint = on => matches!(os, Linux))] fn pattern(os: Os, on: bool) {}
        #[pairwise(os = [FIXED, Some(Linux)], constraint = on => matches!(os, Some(Linux)))] fn field(os: Option<Os>, on: bool) {}
        #[pairwise(p = ["/usr/b".into(), "/us/x".into()], constraint = on => p.starts_with("/us"))] fn path(p: PathBuf, on: bool) {}
        #[pairwise(constraint = on => ip != "::1")] fn parsed(#[values("0::1", "::1", "::2")] ip: IpAddr, on: bool) {}
        #[pairwise(t = [Duration::from_millis(1000), Duration::from_secs(1)], constraint = on => t != Duration::from_secs(1))] fn call(t: Duration, on: bool) {}
        #[pairwise(a = [ZERO, 1], b = [0, 1], constraint = a == b || a == 1 || b == 1)] fn lost_pair(a: u32, b: u32) {}
        #[pairwise(n = [1 << 7, 5], constraint = on => n + 1 > 0)] fn hidden_integer(n: Small, on: bool) {}
        #[pairwise(a = [16777216.0, 1.0], b = [16777217.0, 2.0], constraint = on => a < b)] fn hidden_float(a: Real, b: Real, on: bool) {}
        #[pairwise(T = [Byte, u8], constraint = on => T != u8)] fn types<T>(on: bool) {}
        #[pairwise(n = [#[alias(MAX)] 1, 50], constraint = on => n < 10)] fn alias(n: u32, on: bool) {}
        #[pairwise(n = [ZERO, 0], constraint = on => n != 0)] fn fallible(n: u32, on: bool) -> Result<(), ()> { Ok(()) }
        #[pairwise(n = [ZERO, 0], should_panic(when = n != 0))] fn panicking(n: u32) { assert!(n != 0) }
        #[pairwise(n = [ZERO, 0], ignore(when = n != 0))] fn ignored(n: u32) {}
        #[pairwise(config.n = [ZERO, 0], constraint = on => config.n != 0)] fn dotted(config: Config, on: bool) {}
        #[pairwise(n = [ZERO, 0], m in [1], constraint = on => n != 0)] fn iterated(n: u32, m: u8, on: bool) {}
        #[pairwise(p = [USUAL, Protocol::TCP])] fn capitals(p: Protocol, a: bool, b: bool) { if let Protocol::TCP = p { return; } }
        #[pairwise(t = [PAIR, (1, 1), (5, 5)], constraint = on => matches!(t, (n, _) if !(n > 1)))] fn tuple(t: (u8, u8), on: bool) {}
        #[pairwise(n = [ZERO, 0], constraint = on => n != 0)] fn opaque(n: impl Copy, on: bool) {}
        #[pairwise(a = [200, 1], b = [100, 1], constraint = on => a + b > 250)] fn sum(a: Byte, b: Byte, on: bool) {}
        #[pairwise(config.n = [0, 5], constraint = on => config.n - 1 < 3)] fn difference(config: Config, on: bool) {}
        #[pairwise(n = [ZERO, 1])] fn guard(n: u32, a: bool, b: bool) { if n == 0 { return; } }
    "#;
    let run = Scratch::new("misread", source).run("cargo test");
    for (test, cause) in [
        ("constant::n_zero", "rule `on => n != 0` for n = ZERO,"),
        ("own_constant::n_11", "rule `on => n <= MAX` for n = 11,"),
        ("longer_path::n_limit", "rule `on => n == v2::LIMIT` for n = LIMIT,"),
        ("included::n_limit", "cell `n = v2::LIMIT` for n = LIMIT,"),
        ("bare_word::s_slow", "rule `on => s == FAST` for s = \"slow\","),
        ("two_paths::os_os_linux", "rule `on => os != Linux` for os = Os::Linux,"),
        ("pattern::os_default", "rule `on => matches!(os, Linux)` for os = DEFAULT,"),
        ("field::os_fixed", "rule `on => matches!(os, Some(Linux))` for os = FIXED,"),
        ("path::p_usr_b", "for p = \"/usr/b\".into(),"),
        ("parsed::ip_0_1", "rule `on => ip != \"::1\"` for ip = \"0::1\","),
        ("call::t_from_millis_1000", "for t = Duration::from_millis(1000),"),
        ("lost_pair::", "Rust disagrees about `a == b`"),
        ("hidden_integer::n_1_7", "rule `on => n + 1 > 0` for n = 1 << 7,"),
        ("hidden_float::a_16777216", "for a = 16777216.0, b = 16777217.0,"),
        ("types::t_byte", "rule `on => T != u8` for T = Byte,"),
        ("alias::n_max", "rule `on => n < 10` for n = MAX,"),
        ("fallible::n_zero", "rule `on => n != 0` for n = ZERO,"),
        ("panicking::n_zero", "rule `n != 0` for n = ZERO,"),
        ("ignored::n_0", "rule `n != 0` for n = ZERO,"),
        ("dotted::config_n_zero", "rule `on => config.n != 0` for config.n = ZERO,"),
        ("iterated::rows", "rule `on => n != 0` for n = ZERO,"),
        ("capitals::p_usual", "guard `matches!(p, Protocol::TCP)` for p = USUAL,"),
        ("tuple::t_pair", "for t = PAIR,"),
        ("opaque::n_zero", "rule `on => n != 0` for n = ZERO,"),
        ("sum::a_200__b_100", "overflows `u8` for a = 200, b = 100"),
        ("difference::config_n_0", "overflows `u32` for config.n = 0"),
        ("panicking::n_zero", "`where n != 0`, in place of its `when`"),
        ("guard::n_zero", "`early_return(..)`"),
    ] {
        let mut failures = run.text.split("\n---- ").filter(|part| part.starts_with(test));
        assert!(failures.any(|part| part.contains(cause)), "{test}: no {cause}\n{}", run.text);
    }
}

#[test]
fn a_literal_that_wraps_is_an_error_in_any_type_and_from_any_crate() {
    let model = "pairwise::model! { pub wide { n = [1, 300], limit = [None, Some(301)] } }";
    let scratch = Scratch::with("wide", "2024", "[dependencies]\npairwise", model);
    let source = "#![allow(unused)]
        use pairwise::pairwise;
        type Byte = u8;
        #[pairwise(model = wide::wide)] fn shared(n: Byte, limit: Option<u8>) {}
        #[pairwise(n = 254..=302)] fn range(n: Byte) {}
        #[pairwise(T = [u16, u8], n = 254..=303)] fn generic<T>(n: T) {}
    ";
    scratch.write("tests/wraps.rs", source);
    let run = scratch.run("cargo check --tests");
    for number in 300..=303 {
        run.fails_with(&format!("the literal `{number}` does not fit into the type `u8`"));
    }
}
