use pairwise::pairwise;

#[pairwise(n = [#[alias(100)] 1, 5], constraint = n < 10)]
fn never_allowed(_n: u8) {}

fn main() {}
