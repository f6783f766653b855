use pairwise::pairwise;

pairwise::model! {
    shapes { width = [1, 2], height = [1, 2], depth = [1, 2], constraint = width <= height }
}

#[pairwise(model = shapes(widht))]
fn misspelt() {}

#[pairwise(model = shapes(width), constraint = depth == 1)]
fn rule_on_what_is_left_out(_width: u8) {}

#[pairwise(model = shapes(width), width = [3])]
fn not_in_the_list(_width: u8) {}

#[pairwise(model = shapes(width, height), width = [1, 2], height = [1])]
fn narrowed_out_of_every_row(_width: u8, _height: u8) {}

fn main() {}
