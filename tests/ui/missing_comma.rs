#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(n = [1, 2] m = [3])]
fn a(n: u8, m: u8) {}

#[pairwise(
    n = [1 2, 3],
    constraint = n == 2,
)]
fn b(n: u8) {}

fn main() {}
