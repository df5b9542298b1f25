//! The older version that a type with `write` is saved at.

use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use item_model::{Downgrade, Find, Json, Layout, Lineage, Narrowed, decode, read_schema};

/// What `write` and `history` declare.
pub struct Older {
    pub version: u8,
    /// The content of that version's schema file.
    schema: &'static [u8],
    /// A function pointer, so that a game without `write` does not link the reader of schemas.
    read: fn(&[u8], &str, u8) -> Layout,
    layout: OnceLock<Arc<Layout>>,
    /// The cached downgrades. A save has no registry, and knows only the split-off modules in the list being saved. So
    /// there is a downgrade for each set of those, keyed by the addresses of their layouts.
    downgrades: RwLock<Vec<(Vec<usize>, Arc<Downgrade>)>>,
    narrowed: OnceLock<Option<Narrowed>>,
}

impl Older {
    pub const fn new(version: u8, schema: &'static [u8]) -> Older {
        Older {
            version,
            schema,
            read,
            layout: OnceLock::new(),
            downgrades: RwLock::new(Vec::new()),
            narrowed: OnceLock::new(),
        }
    }

    /// The quick downgrade, which a type has if it depends on no other entry.
    pub(crate) fn narrowed(&self, of: Lineage<'_>) -> Option<&Narrowed> {
        self.narrowed.get_or_init(|| Narrowed::new(&self.downgrade(of, &|_| None))).as_ref()
    }

    pub(crate) fn downgrade<'a>(&self, of: Lineage<'a>, find: Find<'_, 'a>) -> Arc<Downgrade> {
        let parts = of.parts_after(self.version, find).into_iter().filter_map(find);
        let parts: Vec<usize> = parts.map(|part| std::ptr::from_ref(part.layout).addr()).collect();
        let known = self.downgrades.read().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, downgrade)) = known.iter().find(|(own, _)| *own == parts) {
            return downgrade.clone();
        }
        drop(known);
        let layout = (self.layout).get_or_init(|| {
            Arc::new((self.read)(self.schema, of.name_at(self.version), self.version))
        });
        let downgrade = Arc::new(Downgrade::new(of, self.version, layout.clone(), find));
        self.downgrades
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .push((parts, downgrade.clone()));
        downgrade
    }
}

fn read(schema: &[u8], name: &str, version: u8) -> Layout {
    let json = decode(schema).ok().and_then(|text| Json::parse(&text).ok());
    let layout = json.and_then(|json| read_schema(&json, name, version).ok());
    layout.expect("the derive has read the schema").0
}
