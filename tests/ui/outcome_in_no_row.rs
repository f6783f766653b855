#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    n = [1, 2],
    constraint = n == 1 => flag,
    should_panic(when = n == 1 && !flag),
)]
fn f(n: u8, flag: bool) {}

fn main() {}
