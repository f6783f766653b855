#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    n = [1, 2],
    strength = 7,
    effort = slow,
    strategy = random,
    seed = -1,
    max_tests = 0,
    module = "a b",
    plan = path,
    crate = 1,
)]
fn f(n: u8) {}

fn main() {}
