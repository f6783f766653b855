#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    n = [1, 2],
    s = ["a", "bc"],
    x = [0.5],
    constraint = n == "1",
    constraint = n == s,
    constraint = x > 0,
    constraint = s == 'a',
    constraint = n + s > 1,
    constraint = n,
    constraint = n + 1,
    constraint = n.starts_with("1"),
)]
fn f(n: u8, s: &str, x: f32) {}

fn main() {}
