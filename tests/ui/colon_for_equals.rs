#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(n: [1, 2])]
fn f(n: u8) {}

fn main() {}
