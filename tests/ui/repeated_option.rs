#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    n = [1, 2],
    strength = 1,
    strength = 2,
)]
fn f(n: u8) {}

fn main() {}
