#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    n = [1, 2],
    m = [3, 4],
    constraint = n != m,
)]
fn f(n: u8, m: u8) {}

fn main() {}
