#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(n = [1], m = [2])]
fn a(n: u8) {}

#[pairwise(lenght = [1, 2], constraint = length > 1)]
fn b(length: u8) {}

fn main() {}
