//! One model on several functions. Run the tests with `cargo test --example shared_model`.

/// Pads or cuts a text to a width.
fn fit(text: &str, width: usize, fill: char, is_right: bool) -> String {
    let kept: String = text.chars().take(width).collect();
    let padding = fill.to_string().repeat(width - kept.chars().count());
    if is_right { padding + &kept } else { kept + &padding }
}

fn main() {
    println!("{}", fit("42", 6, '0', true));
}

#[cfg(test)]
mod models {
    pairwise::model! {
        pub(crate) layouts {
            text = ["", "42", accented = "déjà vu"],
            width = [0, 2, 10],
            fill = [' ', '0'],
            is_right = [false, true],
            constraint = fill == '0' => is_right,
        }
    }
}

#[cfg(test)]
mod tests {
    use pairwise::pairwise;

    use crate::fit;
    use crate::models::layouts;

    #[pairwise(model = layouts)]
    fn has_the_width(text: &str, width: usize, fill: char, is_right: bool) {
        assert_eq!(fit(text, width, fill, is_right).chars().count(), width);
    }

    #[pairwise(model = layouts, extra = [0, 3], constraint = width == 0 => extra > 0)]
    fn widening_keeps_the_text(text: &str, width: usize, fill: char, is_right: bool, extra: usize) {
        let narrow = fit(text, width, fill, is_right);
        assert!(fit(&narrow, width + extra, fill, is_right).contains(&narrow));
    }
}
