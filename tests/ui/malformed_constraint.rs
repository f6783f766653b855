#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    n = [1, 2],
    constraint = "(n == 1",
    constraint = "n == 1 &&",
    constraint = 1 < n < 3,
    constraint = n == 1 n == 2,
    constraint = "",
    constraint = if n == 1 n == 2,
    constraint = match n { _ => true },
)]
fn f(n: u8) {}

fn main() {}
