#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(n = [1, "two"])]
fn f(n: u8, flag: bool) {}

fn main() {}
