use pairwise::pairwise;

#[pairwise(n = [1, 2])]
#[proptest]
fn asserts(n: u8, x: u8) {
    prop_assert!(n.max(x) > 0);
}

#[pairwise(n = [1, 2])]
#[proptest]
fn assumes(n: u8, x: u8) -> Result<(), TestCaseError> {
    prop_assume!(x > n);
    Ok(())
}

fn main() {}
