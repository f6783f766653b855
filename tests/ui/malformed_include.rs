#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    n = [1, 2],
    include(n),
    include(n = 1, n = 2),
)]
fn a(n: u8) {}

#[pairwise(
    (a, b) = [(1, 1), (1, 2)],
    include(a = 1),
)]
fn b(a: u8, b: u8) {}

fn main() {}
