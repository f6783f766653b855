#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(n = [#[cfg(false)] 1])]
fn f(n: u8) {}

fn main() {}
