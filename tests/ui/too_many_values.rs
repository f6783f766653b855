#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(n = 0..u64::MAX)]
fn f(n: u64) {}

fn main() {}
