#![allow(unused)]

use pairwise::pairwise;

#[pairwise(
    a = [1, 2],
    b = [3, 4],
    x = [0.5, f64::NAN],
    constraint = a > 99 => b == 3,
    constraint = a + b == 99 => b == 3,
    constraint = a > b => b == 3,
    constraint = x == f64::NAN => b == 3,
    constraint = matches!(a, b),
)]
fn never(a: u8, b: u8, x: f64) {}

fn main() {}
