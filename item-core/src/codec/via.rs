//! Converts a field with `via` to what is stored, and back.
//!
//! The field's type converts as a whole, or else it is a collection of what does. The compiler infers which into the
//! parameter `How`, so that the two kinds of impl do not overlap.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use super::{FieldType, MapKey};

/// A type that is stored by way of a `V`.
pub trait Converts<V, How>: Sized {
    type Stored: FieldType;

    fn to_stored(&self) -> Result<Self::Stored, String>;

    fn from_stored(stored: Self::Stored) -> Result<Self, String>;
}

pub struct Whole;

pub struct Each<How>(PhantomData<How>);

fn converted<T, U: TryFrom<T, Error: Debug>>(value: T) -> Result<U, String> {
    U::try_from(value).map_err(|error| format!("it does not convert: {error:?}"))
}

impl<T, V> Converts<V, Whole> for T
where
    T: Clone + TryFrom<V, Error: Debug>,
    V: FieldType + TryFrom<T, Error: Debug>,
{
    type Stored = V;

    fn to_stored(&self) -> Result<V, String> {
        converted(self.clone())
    }

    fn from_stored(stored: V) -> Result<T, String> {
        converted(stored)
    }
}

impl<T: Converts<V, How>, V, How> Converts<V, Each<How>> for Option<T> {
    type Stored = Option<T::Stored>;

    fn to_stored(&self) -> Result<Self::Stored, String> {
        self.as_ref().map(T::to_stored).transpose()
    }

    fn from_stored(stored: Self::Stored) -> Result<Self, String> {
        stored.map(T::from_stored).transpose()
    }
}

/// Converts the values of a collection, and names the one that fails.
fn each<K: ToString, A, B, C: FromIterator<B>>(
    values: impl Iterator<Item = (K, A)>,
    convert: impl Fn(A) -> Result<B, String>,
) -> Result<C, String> {
    let at = |place: K, cause| format!("at {}, {cause}", place.to_string());
    values.map(|(place, value)| convert(value).map_err(|cause| at(place, cause))).collect()
}

impl<T: Converts<V, How>, V, How, const N: usize> Converts<V, Each<How>> for [T; N] {
    type Stored = [T::Stored; N];

    fn to_stored(&self) -> Result<Self::Stored, String> {
        each(self.iter().enumerate(), T::to_stored).map(to_array)
    }

    fn from_stored(stored: Self::Stored) -> Result<Self, String> {
        each(stored.into_iter().enumerate(), T::from_stored).map(to_array)
    }
}

fn to_array<T, const N: usize>(elements: Vec<T>) -> [T; N] {
    elements.try_into().unwrap_or_else(|_| unreachable!("each element gives one"))
}

/// Refuses a conversion that lost elements, as when two elements of a set convert to the same value.
fn keeping_count<C>(count: usize, converted: C) -> Result<C, String>
where
    for<'a> &'a C: IntoIterator<IntoIter: ExactSizeIterator>,
{
    let is_whole = converted.into_iter().len() == count;
    if is_whole { Ok(converted) } else { Err("two of its elements convert to one".to_owned()) }
}

macro_rules! elements {
    ($own:ty as $stored:ident $(, <$($parameter:ident),*>)? where $($bounds:tt)*) => {
        impl<T: Converts<V, How>, V, How, $($($parameter),*)?> Converts<V, Each<How>> for $own
        where
            $($bounds)*
        {
            type Stored = $stored<T::Stored>;

            fn to_stored(&self) -> Result<Self::Stored, String> {
                keeping_count::<Self::Stored>(self.len(), each(self.iter().enumerate(), T::to_stored)?)
            }

            fn from_stored(stored: Self::Stored) -> Result<Self, String> {
                let count = stored.len();
                keeping_count::<Self>(count, each(stored.into_iter().enumerate(), T::from_stored)?)
            }
        }
    };
}

elements!(Vec<T> as Vec where);
elements!(VecDeque<T> as Vec where);
elements!(BTreeSet<T> as BTreeSet where T: Ord, T::Stored: Ord);
elements!(HashSet<T, H> as HashSet, <H> where T: Eq + Hash, T::Stored: Eq + Hash, H: BuildHasher + Default);
#[cfg(feature = "smallvec")]
elements!(smallvec::SmallVec<A> as Vec, <A> where A: smallvec::Array<Item = T>);

macro_rules! values {
    ($own:ty as $stored:ident $(, <$($parameter:ident),*>)? where $($bounds:tt)*) => {
        impl<K: MapKey + Clone, T: Converts<V, How>, V, How, $($($parameter),*)?> Converts<V, Each<How>> for $own
        where
            $($bounds)*
        {
            type Stored = $stored<K, T::Stored>;

            fn to_stored(&self) -> Result<Self::Stored, String> {
                let members = self.iter().map(|member| (member.0.order(), member));
                each(members, |(key, value)| Ok((key.clone(), value.to_stored()?)))
            }

            fn from_stored(stored: Self::Stored) -> Result<Self, String> {
                let members = stored.into_iter().map(|member| (member.0.order().into_owned(), member));
                each(members, |(key, value)| Ok((key, T::from_stored(value)?)))
            }
        }
    };
}

values!(BTreeMap<K, T> as BTreeMap where K: Ord);
values!(HashMap<K, T, H> as HashMap, <H> where K: Eq + Hash, H: BuildHasher + Default);
#[cfg(feature = "indexmap")]
values!(indexmap::IndexMap<K, T, H> as HashMap, <H> where K: Eq + Hash, H: BuildHasher + Default);
