//! The traits over which a generated `Has..` trait has its blanket impl.

use crate::{Definition, Fragment, Fragments, Item, StateModule, StateModules};

pub trait HoldsModules {
    fn module<T: StateModule>(&self) -> Option<&T>;
    fn module_mut<T: StateModule>(&mut self) -> Option<&mut T>;
}

pub trait HoldsFragments {
    fn fragment<T: Fragment>(&self) -> Option<&T>;
}

macro_rules! holders {
    (modules: $($modules:ty),*; fragments: $($fragments:ty),*) => {
        $(impl HoldsModules for $modules {
            #[inline]
            fn module<T: StateModule>(&self) -> Option<&T> {
                self.get()
            }

            #[inline]
            fn module_mut<T: StateModule>(&mut self) -> Option<&mut T> {
                self.get_mut()
            }
        })*

        $(impl HoldsFragments for $fragments {
            #[inline]
            fn fragment<T: Fragment>(&self) -> Option<&T> {
                self.get()
            }
        })*
    };
}

holders!(modules: StateModules, Item; fragments: Fragments, Definition);
