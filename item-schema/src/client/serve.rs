//! Gives a build what it can read of a stored list.

use std::sync::Arc;

use item_core::LoadError;
use item_model::{Envelope, Json};

use super::row::{Row, Sight};
use crate::finding::{Finding, Kind};
use crate::view::View;
use crate::{Contract, Error};

/// One build of a client, which [`Contract::client`] gives. It can be shared between threads.
///
/// The build is sent only what it can read, and changes only what it edits.
///
/// ```
/// # std::env::set_current_dir("..")?;
/// use item_schema::{Contract, ClientSave};
///
/// let client = Contract::read("tests/conformance/contracts/clients")?.client("old")?;
/// let stored = r#"[{"StructName": "Binding", "Data": {"schemaVersion": 2, "owner": "Ada", "windowMs": 1500}}]"#;
///
/// let sent = client.serve(stored)?.json().to_owned();
/// assert!(sent.contains(r#""window":2"#));
///
/// let incoming = sent.replace("Ada", "Grace");
/// let merged = client.merge(stored, ClientSave { sent, incoming })?;
/// assert!(merged.json().contains(r#""owner":"Grace","windowMs":1500"#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Client {
    pub(super) contract: Arc<Contract>,
    pub(super) views: Vec<View>,
}

/// A stored list as one build is sent it. It lacks what the build cannot see, so it is not for storing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Served {
    json: String,
    hidden: Vec<Finding>,
}

impl Served {
    /// The list to send.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// A warning for each module that the item has and the build knows, and that is left out all the same.
    pub fn hidden(&self) -> &[Finding] {
        &self.hidden
    }
}

impl Contract {
    /// The build that `items client add` has recorded under that name.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn client(&self, name: &str) -> Result<Client, Error> {
        let known = self.known_to(self.build(name)?);
        let views = known.map(|(known, history)| View::new(self, history, known)).collect();
        Ok(Client { contract: Arc::new(self.clone()), views })
    }
}

impl Client {
    /// The modules that the build knows, at its versions and under its names, as `items migrate --client` gives them.
    ///
    /// # Errors
    ///
    /// If `stored` is not JSON, not a list, or past a limit.
    pub fn serve(&self, stored: impl AsRef<[u8]>) -> Result<Served, LoadError> {
        let row = Row::read(&self.contract, stored.as_ref())?;
        let (mut entries, mut hidden) = (Vec::new(), Vec::new());
        for view @ View { way, members, .. } in &self.views {
            match row.sight(view) {
                Sight::Absent => {}
                Sight::Shown(_, data) => {
                    let entry = Envelope::seal(&way.name, way.version, data, Vec::new());
                    entries.push((row.position(&members[0].name), entry));
                }
                Sight::Hidden(cause) => hidden.push(Finding {
                    is_breaking: false,
                    module: Some(way.name.clone()),
                    ..Finding::new(Kind::Unmigrated, "hidden", cause)
                }),
            }
        }
        entries.sort_by_key(|(position, _)| *position);
        let json = Json::array(entries.into_iter().map(|(_, entry)| entry)).to_string();
        Ok(Served { json, hidden })
    }
}
