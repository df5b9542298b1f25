use item_core::{StateModule, StateModules};

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Gem {
    #[item(mx = 3)]
    cut: u8,
    on_use: Option<fn()>,
    glow: std::time::Instant,
}

fn main() {
    let _ = StateModules::new().gem().map(|gem| gem.cut);
}
