#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    constraint = a => b,
    constraint = c || d,
    constraint = a,
    constraint = !b,
)]
fn a(a: bool, b: bool, c: bool, d: bool) {}

#[pairwise(
    n = [1, 2],
    constraint = n > 1 && n < 2,
)]
fn b(n: u8) {}

fn main() {}
