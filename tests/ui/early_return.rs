use pairwise::pairwise;

fn supports(_: u8) -> bool {
    true
}

#[pairwise(a = 0..3, b = 0..3, c = 0..3)]
fn after_some_work(a: u8, b: u8, c: u8) {
    let sum = a + c;
    assert!(sum + b < 9);
    match sum {
        | 1 | 2 => return,
        _ => {}
    }
    assert!(b + c < 5);
}

#[pairwise(a = 0..3, b = 0..3, c = 0..3, early_return(a))]
fn without_a_return(_a: u8, _b: u8, _c: u8) {}

#[pairwise(first = 0..3, b = 0..3, c = 0..3, early_return(frist))]
fn misspelt(first: u8, _b: u8, _c: u8) {
    if !supports(first) {
        return;
    }
}

#[pairwise(a = 0..3, b = 0..3, c = 0..3, rows = 20)]
fn with_a_number_of_rows(a: u8, b: u8, c: u8) {
    if supports(a) {
        assert!(b + c < 5);
    }
}

#[pairwise(a = 0..3, b = 0..3, c = 0..3, max_tests = 20)]
fn too_many_suites(a: u8, b: u8, c: u8) {
    let sum = a + b + c;
    if supports(sum) {
        assert!(sum < 7);
    }
}

fn main() {}
