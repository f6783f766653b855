#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise]
async fn a(flag: bool) {}

#[pairwise]
#[test_log::test]
async fn b(flag: bool) {}

fn main() {}
