#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(n = [1, 2], constraint = n > 0 strength = 1)]
fn f(n: u8) {}

fn main() {}
