#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    n = [1, 200],
    m = [0, 1],
    constraint = "n / m > 0",
)]
fn f(n: u8, m: u8) {}

fn main() {}
