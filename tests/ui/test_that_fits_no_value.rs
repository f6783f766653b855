#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    n = [1, 2],
    s = ["a", "bc"],
    constraint = s.starts_with("x"),
    constraint = s.startswith("a"),
    constraint = !matches!(n, 3..=9),
    constraint = is_invalid() => n == 1,
    constraint = 1 < 2,
)]
fn f(n: u8, s: &str) {}

fn main() {}
