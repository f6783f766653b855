use pairwise::pairwise;

#[rstest::rstest]
#[pairwise(n = [1, 2])]
fn f(n: u8) {
    assert!(n > 0);
}

fn main() {}
