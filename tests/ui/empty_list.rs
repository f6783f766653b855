#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(n = [])]
fn a(n: u8) {}

#[pairwise(n = 3..3)]
fn b(n: u8) {}

#[pairwise(n = [1,, 2])]
fn c(n: u8) {}

fn main() {}
