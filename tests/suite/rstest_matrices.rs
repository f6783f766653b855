//! What rstest's users write, with `#[pairwise]` added or in place of `#[rstest]`.

use std::net::IpAddr;
use std::time::Duration;

use pairwise::{Row, pairwise};
use pretty_assertions::assert_eq;
use rstest::{Context, fixture, rstest};

use crate::listing::{ignored, names, pairs};

#[fixture]
fn zeros(#[default(1)] length: usize) -> Vec<u8> {
    vec![0; length]
}

#[fixture]
fn log() -> String {
    "a".to_owned()
}

fn append(log: &mut String, text: &str) -> usize {
    log.push_str(text);
    log.len()
}

#[pairwise(extra = [0, 1])]
#[rstest]
fn fixture_from_the_row(
    #[values("1", "3")] rows: usize,
    #[values(rows, rows * 2)] size: usize,
    #[with(size)] zeros: Vec<u8>,
    extra: usize,
) {
    assert!(zeros.len() == size && size.is_multiple_of(rows) && extra < 2);
}

#[pairwise]
#[rstest]
fn value_from_a_fixture(mut log: String, #[values(append(&mut log, "b"))] length: usize) {
    assert_eq!((length, append(&mut log, "c")), (2, 3));
}

#[pairwise]
#[rstest]
#[timeout(limit)]
fn attribute_from_the_row(#[values(Duration::from_secs(999))] limit: Duration) {
    assert!(!limit.is_zero());
}

fn width() -> u32 {
    7
}

pairwise::model! {
    sized { capacity = [2, 8], length = [0, capacity.pow(2)] }
}

#[pairwise(model = sized, width = [1], text = [format!("{width}")])]
fn value_from_a_value(_capacity: u8, length: u8, width: u32, text: String) {
    assert!([0, 4, 64].contains(&length) && text == width.to_string());
}

#[pairwise(width = [1], other = [width()])]
fn function_named_like_an_argument(width: u32, other: u32) {
    assert_eq!(width + other, 8);
}

#[pairwise]
#[awt]
#[tokio::test]
async fn awaited(
    #[future]
    #[values(async { 1 }, async { 2 })]
    n: u8,
    #[by_ref]
    #[values(vec![1])]
    list: &[u8],
) {
    tokio::task::yield_now().await;
    assert!(n >= list[0]);
}

#[pairwise]
#[test_attr(tokio::test)]
async fn futures(
    #[future]
    #[values(async { 1 })]
    a: u8,
    #[future(awt)]
    #[values(async { 2 })]
    b: u8,
) {
    assert_eq!(a.await + b, 3);
}

struct Unreasoned(usize);

impl std::str::FromStr for Unreasoned {
    type Err = Self;

    fn from_str(text: &str) -> Result<Self, Self> {
        Ok(Self(text.len()))
    }
}

type Text = &'static str;

#[pairwise]
fn patterns(
    #[values("abc")] Unreasoned(length): Unreasoned,
    #[values((1, 2))] (a, b): (usize, usize),
    #[values("xyz")] text: Text,
) {
    assert_eq!([length, text.len()], [a + b; 2]);
}

#[pairwise]
#[case::v4("127.0.0.1", true)]
#[case("::1", false)]
#[should_panic(expected = "kind")]
#[case::wrong("::1", true)]
#[ignore = "never run"]
#[case("::1", false)]
fn cases(
    #[case] address: IpAddr,
    #[case] is_v4: bool,
    #[values(1, 2, 3)] _a: u8,
    #[values(1, 2, 3)] _b: u8,
) {
    assert_eq!(address.is_ipv4(), is_v4, "kind");
}

#[test]
fn cases_are_one_parameter_with_their_names_and_attributes() {
    let (tests, ignored) = (names("rstest_matrices::cases"), ignored("rstest_matrices::cases"));
    assert!(tests.iter().any(|name| name.starts_with("address_is_v4_v4__a_1")));
    assert!(
        !ignored.is_empty()
            && ignored.iter().all(|name| name.starts_with("address_is_v4_case_4__"))
    );
    let whole = tests.iter().filter(|name| !ignored.contains(name) && !name.ends_with("__panics"));
    assert_eq!((pairs(whole).len(), pairs(&tests).len(), tests.len()), (21, 33, 15));
}

#[pairwise]
#[rstest(second, first, case(2, 1), case::other(4, 2), zeros(2), n => [1, 2] ::trace::notrace(zeros))]
fn compact(first: usize, second: usize, zeros: Vec<u8>, n: usize) {
    assert!(first * zeros.len() == second && n > 0);
}

#[pairwise]
#[rstest]
#[case(0)]
#[case::second(1)]
fn in_context(#[context] context: Context, #[case] index: usize) {
    assert_eq!((context.name, context.case), ("in_context", Some(index)));
    assert_eq!(context.description, (index == 1).then_some("second"));
}

#[pairwise]
fn optional(#[row] row: Row, flag: Option<bool>) {
    assert_eq!(row.label("flag"), format!("{flag:?}"));
}

#[test]
fn lists_are_read_from_rstest_and_from_types() {
    assert_eq!(names("rstest_matrices::compact").len(), 4);
    assert_eq!(
        names("rstest_matrices::optional"),
        ["flag_none", "flag_some_false", "flag_some_true"]
    );
}
