pairwise::model! { n = [1, 2] }

pairwise::model! { sizes { n = [super::N] } }

fn main() {}
