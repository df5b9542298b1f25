//! In a program of its own, since the clash spoils the global registry.

use item_core::{StateModule, StateModules};
use remnant as _;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(name = "veiledstate")]
struct Impostor;

#[test]
fn two_types_of_one_name_fail_with_both_locations() {
    let message = StateModules::from_json("[]").unwrap_err().to_string().replace('\\', "/");
    assert!(message.contains("name_clash::Impostor at tests/name_clash.rs:8"), "{message}");
    assert!(
        message.contains("remnant::veiled::VeiledState at examples/remnant/src/veiled.rs:10"),
        "{message}"
    );
}
