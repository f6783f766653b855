#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise((a, b) = [(1, 2), (1, 2, 3), 4])]
fn f(a: u8, b: u8) {}

fn main() {}
