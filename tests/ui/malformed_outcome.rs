#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    n = [1, 2],
    ignore(n == 1),
    ignore(reason = "slow"),
    should_panic(when = n == 1, expect = "x"),
    should_panic(when = n == 1, expected = 1),
)]
fn a(n: u8) {}

#[pairwise(n = [1, 2], ignore(when = n == 1))]
#[ignore]
fn b(n: u8) {}

fn main() {}
