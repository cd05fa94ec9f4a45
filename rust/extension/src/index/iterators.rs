//! The objects that `for` loops run over.
//!
//! The engine gives each loop a one-item array for its state, and says nothing when a loop is left. The first loop over
//! an iterator uses the iterator's own cursor, and its state is just the current item. Each later loop gets a copy of
//! the iterator, and its state is `[item, copy]`. So loops may nest, and a cursor is freed along with its loop.

use std::marker::PhantomData;
use std::sync::{Arc, Mutex, OnceLock};

use godot::meta::GodotType;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use quadland_collide::{Cursor, Id, Resumable, Vector};

use super::state::{Shared, State};
use crate::ffi::Attachment;
use crate::hits::{RayHit2D, RayHit3D};
use crate::locks::lock;

/// Gives one loop its next item.
type Steps = Box<dyn FnMut() -> Option<Variant> + Send>;

/// A query that can be run any number of times.
#[derive(Default)]
pub struct LazyQuery {
    /// `None` for a query that was refused, which yields nothing.
    start: Option<Arc<dyn Fn() -> Steps + Send + Sync>>,
    first: OnceLock<Mutex<Steps>>,
}

impl LazyQuery {
    /// A query whose results come in an order of their own.
    pub fn ordered<V: Vector, Q: Resumable<V> + 'static>(
        state: &Shared<V>,
        query: Q,
        mask: u32,
        to_item: fn(Q::Item, &State<V>) -> Variant,
    ) -> Self {
        Self::new(state, query, mask, to_item, |state, query, mask| Cursor::new(&state.index, query, mask))
    }

    pub fn unordered<V: Vector, Q: Resumable<V, Item = Id> + 'static>(state: &Shared<V>, query: Q, mask: u32) -> Self {
        let start_cursor = |state: &State<V>, query, mask| match state.sorted {
            true => Cursor::sorted(&state.index, query, mask),
            false => Cursor::new(&state.index, query, mask),
        };
        Self::new(state, query, mask, |id, _| i64::from(id).to_variant(), start_cursor)
    }

    /// The lock is held only within a step, never while the loop's body runs.
    fn new<V: Vector, Q: Resumable<V> + 'static>(
        state: &Shared<V>,
        query: Q,
        mask: u32,
        to_item: fn(Q::Item, &State<V>) -> Variant,
        start_cursor: fn(&State<V>, Q, u32) -> Cursor<Q>,
    ) -> Self {
        let state = state.clone();
        let start = move || -> Steps {
            let state = state.clone();
            let mut cursor = start_cursor(&state.read(), query.clone(), mask);
            Box::new(move || {
                let state = state.read();
                cursor.next(&state.index).map(|found| to_item(found, &state))
            })
        };
        Self { start: Some(Arc::new(start)), first: OnceLock::new() }
    }

    /// Starts the first loop, or else returns a copy whose first loop it has started.
    fn begin(&self) -> Option<Self> {
        let steps = self.first.set(Mutex::new(self.start.as_ref()?())).err()?;
        Some(Self { start: self.start.clone(), first: steps.into() })
    }
}

/// Each iterator's query. Borrowing the instance for it would cost more than the rest of a step.
static QUERIES: Attachment<OnceLock<LazyQuery>> = Attachment::new();

fn step(iterator: &Gd<impl GodotClass<Base = RefCounted>>) -> Option<Variant> {
    lock(QUERIES.on(iterator).get()?.first.get()?)()
}

/// The item and the copy, if this is the state of a later loop.
fn later_loop(state: &Variant) -> Option<(Variant, Variant)> {
    let pair = (state.get_type() == VariantType::ARRAY).then(|| state.try_to::<VarArray>().ok())??;
    pair.get(0).zip(pair.get(1))
}

/// Keeps a loop's new state, if it has one, and tells whether the loop goes on.
fn store(mut holder: VarArray, state: Option<Variant>) -> bool {
    state.filter(|_| !holder.is_empty() && !holder.is_read_only()).map(|state| holder.set(0, &state)).is_some()
}

/// An item that scripts see as a `T`. Loops take it as a Variant, and so are spared a conversion there and back.
struct Item<T>(Variant, PhantomData<T>);

impl<T: GodotType> GodotConvert for Item<T> {
    type Via = T;

    fn godot_shape() -> GodotShape {
        T::godot_shape()
    }
}

impl<T: GodotType + FromGodot + Default> ToGodot for Item<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> T {
        self.0.try_to().unwrap_or_default()
    }

    fn to_variant(&self) -> Variant {
        self.0.clone()
    }
}

macro_rules! iterator_class {
    ($(#[doc = $doc:tt])+ $Iterator:ident yields $($Item:tt)+) => {
        $(#[doc = $doc])+
        ///
        /// It is lazy, and holds no lock between steps. Loops over it may nest, `break`, and add, move or remove
        /// objects. A removed object is not yielded and nothing is yielded twice; an object that is added or moved
        /// during the loop may be left out. Each loop runs the query afresh.
        #[derive(GodotClass)]
        #[class(no_init, tool, base = RefCounted)]
        pub struct $Iterator;

        impl $Iterator {
            pub fn over(query: Option<LazyQuery>) -> Gd<Self> {
                let iterator = Gd::from_object(Self);
                QUERIES.on(&iterator).get_or_init(|| query.unwrap_or_default());
                iterator
            }

            fn step_copy(copy: Variant) -> Option<Variant> {
                let item = step(&copy.try_to::<Gd<Self>>().ok()?)?;
                Some(VarArray::from(&[item, copy]).to_variant())
            }
        }

        #[godot_api]
        impl $Iterator {
            /// Starts a `for` loop. The engine calls it.
            #[func(gd_self)]
            fn _iter_init(this: Gd<Self>, state: VarArray) -> bool {
                match QUERIES.on(&this).get().and_then(LazyQuery::begin) {
                    Some(copy) => store(state, Self::step_copy(Self::over(Some(copy)).to_variant())),
                    None => store(state, step(&this)),
                }
            }

            /// Advances a `for` loop. The engine calls it.
            #[func(gd_self)]
            fn _iter_next(this: Gd<Self>, state: VarArray) -> bool {
                match state.get(0).as_ref().and_then(later_loop) {
                    Some((_, copy)) => store(state, Self::step_copy(copy)),
                    None => store(state, step(&this)),
                }
            }

            /// The current item of a `for` loop. The engine calls it.
            #[func]
            fn _iter_get(state: Variant) -> Item<$($Item)+> {
                Item(later_loop(&state).map_or(state, |(item, _)| item), PhantomData)
            }
        }
    };
}

iterator_class! {
    /// The ids that a query of a spatial index finds, for a `for` loop.
    SpatialIdIterator yields i64
}
iterator_class! {
    /// The hits along a ray through a `SpatialIndex2D`, nearest first, for a `for` loop.
    RayHitIterator2D yields Option<Gd<RayHit2D>>
}
iterator_class! {
    /// The hits along a ray through a `SpatialIndex3D`, nearest first, for a `for` loop.
    RayHitIterator3D yields Option<Gd<RayHit3D>>
}
