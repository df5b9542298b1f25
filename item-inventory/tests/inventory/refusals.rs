//! A refusal goes to a client as it is.

use std::collections::BTreeSet;

use item_core::ItemData;
use item_inventory::*;
use serde_json::json;

#[test]
fn every_refusal_survives_postcard() {
    let fields = json!({
        "item": "7", "container": "8", "id": "id", "definition": "sword", "name": "Sword", "needed": 3, "held": 2, "limit": 5,
        "attribute": "Attribute.Strength", "left": { "secs": 1, "nanos": 2 }, "module": "NotInThisBuild",
        "cause": "cause", "text": "text", "reason": null, "command": "Buy", "count": 9,
    });
    // serde lists every variant when it meets an unknown one, so none can be forgotten here.
    let error = serde_json::from_value::<Refusal>(json!("?")).unwrap_err().to_string();
    let variants: BTreeSet<&str> = error.split('`').skip(3).step_by(2).collect();
    assert!(variants.len() > 40 && variants.contains("Held"), "{error}");

    #[derive(Debug, ItemData, thiserror::Error)]
    #[error("Needs level {0}.")]
    struct TooLow(u8);
    let samples = variants.iter().map(|variant| {
        let unit = serde_json::from_value(json!(variant));
        unit.or_else(|_| serde_json::from_str(&json!({ *variant: fields }).to_string())).unwrap()
    });
    for refusal in samples.chain([Refusal::because(TooLow(30))]) {
        let bytes = postcard::to_stdvec(&refusal).unwrap();
        assert_eq!(postcard::from_bytes::<Refusal>(&bytes).as_ref(), Ok(&refusal));
    }
}
