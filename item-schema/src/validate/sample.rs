//! A sample that the validator has passed.

use item_model::{Envelope, Json};

use super::Validator;
use crate::sample::Sampler;
use crate::{Contract, Error};

impl Contract {
    /// A valid list that holds the newest version of one module, as indented JSON.
    ///
    /// # Errors
    ///
    /// If there is no such module, or no value can be found for a `foreign` field.
    pub fn sample(&self, name: &str) -> Result<String, Error> {
        let module = self.module(name).map_err(|cause| Error::of_type(name, cause))?;
        let (version, layout) = module.latest();
        let data = Sampler::plain(layout).value(&layout.root);
        let data =
            data.ok_or_else(|| Error::of_type(name, "no value within a list's limits fits it"))?;
        let list = Json::array([Envelope::seal(&module.name, version, data, Vec::new())]).pretty();
        match Validator::new(self).validate(&list).findings().next() {
            None => Ok(list),
            Some(finding) => Err(Error::of_type(name, format!("cannot make a sample: {finding}"))),
        }
    }
}
