use pairwise::pairwise;

#[pairwise]
fn f() {}

fn main() {}
