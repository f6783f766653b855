use pairwise::pairwise;

#[pairwise(should_panic(when = a), should_panic(when = a && b, expected = "both"))]
fn shadowed(_a: bool, _b: bool) {}

#[pairwise(ignore(when = a), should_panic(when = a && b))]
fn ignored(_a: bool, _b: bool) {}

fn main() {}
