use pairwise::pairwise;

#[pairwise(a = 0..3, b = 0..3, c = 0..3)]
fn by_two_guards(a: u8, b: u8, c: u8) {
    if a < 2 {
        return;
    }
    if a == 2 {
        return;
    }
    assert!(b + c < 5);
}

#[pairwise(a = 0..3, b = 0..3)]
fn in_the_full_product(a: u8, b: u8) {
    if a > 2 {
        assert!(a + b < 9);
    }
}

#[pairwise(a = [2], b = 0..3, c = 0..3, d = 0..3)]
fn by_its_only_value(a: u8, b: u8, c: u8, d: u8) {
    match a {
        2 => {}
        _ => assert!(b + c + d < 7),
    }
}

fn main() {}
