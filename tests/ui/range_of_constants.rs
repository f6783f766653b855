#![allow(unused_variables)]

use pairwise::pairwise;

const N: u8 = 3;

#[pairwise(n = 0..N)]
fn a(n: u8) {}

#[pairwise(n = 1..)]
fn b(n: u8) {}

fn main() {}
