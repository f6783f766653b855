use pairwise::pairwise;

fn supports(_: u8) -> bool {
    true
}

#[pairwise(a = 0..3, b = 0..3, c = 0..3)]
fn by_a_call(a: u8, b: u8, c: u8) {
    if !supports(a) {
        return;
    }
    assert!(b + c < 5);
}

#[pairwise(a = 0..3, b = 0..3, c = 0..3)]
fn through_a_variable(a: u8, b: u8, c: u8) {
    let sum = a + c;
    println!("{b}");
    match sum {
        | 1 | 2 => return,
        _ => {}
    }
}

#[pairwise(T = [u8, u64], b = 0..3, c = 0..3)]
fn by_a_type<T>(_b: u8, _c: u8) {
    if size_of::<T>() > 1 {
        return;
    }
}

#[pairwise(a = 0..3, b = 0..3, c = 0..3, early_return(a))]
fn without_a_return(_a: u8, _b: u8, _c: u8) {}

#[pairwise(first = 0..3, b = 0..3, c = 0..3, early_return(frist))]
fn misspelt(first: u8, _b: u8, _c: u8) {
    if !supports(first) {
        return;
    }
}

macro_rules! skip_if {
    ($condition:expr) => {
        if $condition {
            return;
        }
    };
}

#[pairwise]
fn in_a_macro(a: bool, _b: bool, _c: bool) {
    skip_if!(a);
}

fn main() {}
