use item_core::{ItemData, StateModule};

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Socket<T> {
    gem: T,
}

#[derive(ItemData)]
struct Name<'a> {
    text: &'a str,
}

#[derive(ItemData)]
struct Grid<const N: usize> {
    cells: [u8; N],
}

fn main() {}
