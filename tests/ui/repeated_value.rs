#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(n = [16, 2, 0x10])]
fn a(n: u8) {}

#[pairwise(n = [a = 1, a = 2])]
fn b(n: u8) {}

#[pairwise(n = [#[alias(2)] 1, 2])]
fn c(n: u8) {}

fn main() {}
