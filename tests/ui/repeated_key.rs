#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(n = [1], n = [2])]
fn a(n: u8) {}

#[pairwise(n = [1])]
fn b(#[values(2)] n: u8) {}

fn main() {}
