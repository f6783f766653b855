#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise]
struct S;

#[pairwise]
unsafe fn a(flag: bool) {}

#[pairwise]
#[pairwise(strength = 1)]
fn b(flag: bool) {}

#[pairwise]
fn c(#[cfg(unix)] flag: bool) {}

fn main() {}
