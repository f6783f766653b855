//! What a value can be, and how it reaches the function.

use std::collections::HashMap;
use std::fmt::Debug;
use std::net::Ipv4Addr;

use pairwise::{Row, pairwise};
use pretty_assertions::assert_eq;

use crate::checkout::Os;
use crate::listing::{count_with, names};

struct NoTraits(u8);

#[pairwise(
    plain = [NoTraits(1), NoTraits(2)],
    slice = [&[1, 2], &vec![0; 3], String::from("ab").as_bytes()],
    function = [|a, b| a + b, u8::max],
    map = [HashMap::<u8, u8>::new(), <HashMap<u8, u8> as Default>::default()],
    object = [Box::new(1), Box::new("one")],
)]
#[allow(clippy::useless_vec)]
fn coerce_like_arguments(
    plain: NoTraits,
    slice: &[u8],
    function: fn(u8, u8) -> u8,
    mut map: HashMap<u8, u8>,
    object: Box<dyn Debug>,
) {
    assert_eq!(map.insert(plain.0, function(0, slice[0])), None);
    assert_ne!(format!("{object:?}"), "");
}

#[pairwise(block = [[1; 600_000], [2; 600_000], [3; 600_000], [4; 600_000], [5; 600_000]])]
#[allow(clippy::large_stack_arrays, clippy::large_types_passed_by_value)]
fn rows_do_not_share_a_stack_frame(block: [u8; 600_000]) {
    assert_eq!(block[0], block[599_999]);
}

#[pairwise(n = [1, fails = panic!("evaluated")], should_panic(when = n == fails, expected = "evaluated"))]
#[allow(unreachable_code)]
fn each_test_evaluates_only_its_own(n: u8) {
    assert_eq!(n, 1);
}

const WHERE: &str = "outer";

mod inner {
    const WHERE: &str = "inner";

    #[pairwise::pairwise((found, want) = [(super::WHERE, "outer"), (self::WHERE, "inner")])]
    fn paths_start_beside_the_function(found: &str, want: &str) {
        assert_eq!(found, want);
    }
}

#[pairwise(seed = 0..2, strength = -1..=1, constraint = [5], strength = 1)]
fn named_like_options(seed: u8, strength: i8, constraint: u8) {
    assert!(seed < 2 && strength.abs() <= 1 && constraint == 5);
}

#[pairwise(T = [u8, Vec<u8>, HashMap<u8, u8>], N = [1, 8 * 8], item = ["text", 1.5], more = [(), 'c'])]
fn generic<'a, T: Default + Debug, const N: usize, I: Debug + 'a>(item: I, more: impl Debug) {
    let array: [T; N] = std::array::from_fn(|_| T::default());
    assert!(format!("{array:?}{item:?}{more:?}").len() > N);
}

#[pairwise((T, size) = [(u8, 1), wide = (u64, 8), ([u16; 2], 4)], constraint = size == 8 => twice)]
fn linked<T>(#[row] row: &Row, size: usize, twice: bool) {
    assert_eq!(size_of::<T>(), size);
    assert_eq!(row.label("size") == "wide", size == 8);
    assert!(size != 8 || twice);
}

#[test]
fn ranges_generics_and_linked_columns_give_the_right_rows() {
    assert_eq!(names("values::named_like_options").len(), 3);
    assert_eq!(names("values::generic").len(), 6);
    let linked = names("values::linked");
    assert_eq!((linked.len(), count_with(&linked, "t_size_wide")), (5, 1));
}

#[pairwise(constraint = port == 0 => is_local)]
fn as_in_rstest(
    #[values("127.0.0.1", Ipv4Addr::BROADCAST)] address: Ipv4Addr,
    #[values(0, 80)] port: u16,
    #[values("a")] name: &str,
    #[values((1, 2), (2, 3))] (low, high): (u8, u8),
    is_local: bool,
) {
    assert!(address.is_loopback() || address.is_broadcast());
    assert!(low < high && name == "a" && (port != 0 || is_local));
}

#[derive(Debug, PartialEq)]
enum Backend {
    Memory,
    Disk {
        is_synced: bool,
    },
    #[cfg(false)]
    Cloud(u8),
    #[expect(dead_code, reason = "its value is disabled")]
    Tape,
}

#[pairwise(
    #[exhaustive]
    backend = [
        Backend::Memory,
        #[cfg(false)] Backend::Cloud(1),
        #[cfg(test)] Backend::Disk { is_synced: true },
        #[cfg(test)] #[cfg(not(test))] Backend::Tape,
    ],
    #[exhaustive] host = [None, Some(Os::Linux), Some(Os::MacOs), Some(Os::Windows)],
    region = [0, #[cfg(false)] 1, 2, 3],
    constraint = region == 3 => backend == Cloud(1),
    constraint = backend == Memory => region + 1 < 3,
    include(backend = Cloud(1), region = 3),
    ignore(when = backend == Tape),
)]
fn configured(backend: Backend, _host: Option<Os>, region: u8) {
    assert!(region == 0 || region == 2 && backend == Backend::Disk { is_synced: true });
}

#[test]
fn cfg_removes_values_and_what_depends_on_them() {
    let tests = names("values::configured");
    assert_eq!(crate::listing::pairs(&tests).len(), 8 + 3 + 8);
    assert_eq!(count_with(&tests, "region_2"), 4);
    assert_eq!(count_with(&tests, "backend_memory"), 4);
}

#[pairwise(wide = 0..12, often = [#[weight(9)] true, false], strength = 1)]
fn weighted(_wide: u8, _often: bool, _even: bool) {}

#[test]
fn weights_fill_free_cells_and_the_rest_are_even() {
    let tests = names("values::weighted");
    assert!((9..12).contains(&count_with(&tests, "often_true")));
    assert_eq!(count_with(&tests, "even_true"), 6);
}

#[pairwise(
    scheme = [#[alias("HTTP")] #[alias("hTTp")] "http", "ftp"],
    port = 0..4,
    constraint = scheme == "HTTP" => port != 3,
)]
fn aliased(scheme: &str, port: u8) {
    assert!(scheme == "ftp" || port != 3);
}

#[test]
fn aliases_take_turns_as_one_value() {
    let tests = names("values::aliased");
    let schemes = ["scheme_http", "scheme_upper_http", "scheme_h_t_tp", "scheme_ftp"];
    assert_eq!(schemes.map(|scheme| count_with(&tests, scheme)), [1, 1, 1, 4]);
}

#[pairwise(n = [#[alias(2)] #[alias(3)] 1], is_fast = [false, true], ignore(when = is_fast))]
fn crowded(n: u8, is_fast: bool) {
    assert!(n > 0 && !is_fast);
}

#[test]
fn an_alias_without_a_turn_in_a_running_row_gets_a_test() {
    let mut tests = names("values::crowded");
    tests.retain(|name| name.ends_with("is_fast_false"));
    assert_eq!(["n_1", "n_2", "n_3"].map(|form| count_with(&tests, form)), [1, 1, 1]);
}

macro_rules! through_fragments {
    ($name:ident, $key:ident, $ty:ty, $list:expr, [$($item:expr),*], $sum:expr, $rule:literal, $strength:expr) => {
        #[pairwise($key = $list, other = [$($item),*], six = [$sum * 2], U = [$ty], constraint = $rule, strength = $strength)]
        fn $name<U>($key: $ty, other: i8, six: u8, _flag: bool) {
            assert!($key == 1 || other == -1);
            assert_eq!((six, size_of::<U>()), (6, 2));
        }
    };
}

through_fragments!(fragments, n, u16, [1, 2], [-1, 1 + 1], 1 + 2, "n == 2 => other < 0", 3);

#[test]
fn fragments_of_macro_rules_are_seen_through() {
    assert_eq!(names("values::fragments").len(), 6);
}
