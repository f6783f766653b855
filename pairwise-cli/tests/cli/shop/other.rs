//! A second binary, whose function has the name and the rows of one in the first.

#[pairwise::pairwise(size = [1, 2, 3], fast = [true, false])]
fn twin(size: u8, fast: bool) {
    assert!(size != 3, "{fast}");
}

#[test]
fn plain_test() {
    panic!("this is no row");
}
