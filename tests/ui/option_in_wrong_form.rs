#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    n = [1, 2],
    include = n,
    strength(2),
    constraint,
    model = 3,
    test_attr(),
    #[cfg(test)] seed = 1,
)]
fn f(n: u8) {}

fn main() {}
