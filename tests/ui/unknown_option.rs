#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    n = [1, 2],
    strenght = 3,
    constraints = n > 1,
    frobnicate(n),
)]
fn f(n: u8) {}

fn main() {}
