use pairwise::pairwise;

const SIZES: [u8; 2] = [1, 2];

#[pairwise(size = SIZES)]
fn constant_as_list(_size: u8) {}

#[pairwise(size in SIZES, os = ["linux", "mac"], constraint = os == linx => size > 1)]
fn misspelt_beside_in(_size: u8, _os: &str) {}

#[pairwise(size in SIZES, offset in 0..size)]
fn depends_on_a_later_argument(_offset: u8, _size: u8) {}

#[pairwise(size in SIZES, where szie > 1)]
fn misspelt(_size: u8) {}

#[pairwise(size in SIZES)]
#[rstest::rstest]
fn fixture_without_a_plan(_size: u8, _folder: String) {}

#[pairwise(size in SIZES, exclude(size = 1))]
fn opposite_of_include(_size: u8) {}

#[pairwise(seed = SIZES)]
fn named_like_an_option(_seed: u8) {}

#[pairwise(size in SIZES, where = size > 1)]
fn written_like_an_option(_size: u8) {}

#[pairwise(size = [1, 2], should_panic(when = size.is_one()))]
fn method_in_a_when(_size: u8) {}

#[derive(pairwise::Values)]
enum Mode {
    Off,
    On {
        #[values(1, 9)]
        level: u8,
    },
}

#[pairwise(mode = Mode::*, size in SIZES, constraint = mode.level < size)]
fn field_of_a_variant(_mode: Mode, _size: u8) {}

fn main() {}
