#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(n = 1)]
fn a(n: u8) {}

#[pairwise(n)]
fn b(n: u8) {}

fn main() {}
