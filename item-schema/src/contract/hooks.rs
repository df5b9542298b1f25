//! Gives the hooks of migration files their functions.

use item_model::{Callback, Json, Problem, ProblemKind, excerpt};

use super::Contract;
use crate::Error;

impl Contract {
    /// Gives a `hook` step of a module's migrations, or the hook's `down`, its function.
    ///
    /// The function takes an entry's data as the text of a JSON object, in canonical spelling, and gives the new data.
    /// After an error, the entry stays as it is.
    ///
    /// # Errors
    ///
    /// If the module has no such hook, or that has a function already.
    pub fn with_hook(
        mut self,
        module: &str,
        name: &str,
        function: impl Fn(&str) -> Result<String, String> + Send + Sync + 'static,
    ) -> Result<Contract, Error> {
        let key = self
            .module(module)
            .map_err(|cause| Error::of_type(module, cause))?
            .name
            .to_ascii_lowercase();
        let callback = Callback::new(move |data| {
            let result = function(&data.to_string()).and_then(|text| match Json::parse(&text) {
                Ok(object @ Json::Object(_)) => Ok(object),
                Ok(other) => Err(format!("{} in place of an object", excerpt(&other))),
                Err(error) => Err(error.to_string()),
            });
            let refusal = |cause| Problem {
                kind: ProblemKind::Refused,
                ..Problem::new("new data from the function", cause)
            };
            result.map(|new| *data = new).map_err(refusal)
        });
        let history = self.types.get_mut(&key).expect("the module was found");
        let steps = history.migrations.iter_mut().flat_map(|migration| &mut migration.steps);
        if steps.map(|step| step.supply(name, &callback)).filter(|took| *took).count() == 0 {
            return Err(Error::of_type(
                module,
                format!("it has no hook {name:?} that lacks a function"),
            ));
        }
        history.has_supplied_hooks = true;
        history.resolve();
        // The way down of a module runs the hooks of its parts too.
        self.types.values_mut().for_each(|history| history.written = Default::default());
        Ok(self)
    }
}
