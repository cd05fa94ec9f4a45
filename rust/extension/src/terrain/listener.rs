//! Connections to the engine's signals that end when they are dropped.

use godot::prelude::*;

use super::CdlodTerrain;
use crate::ffi::by_name;

pub struct Listener {
    source: InstanceId,
    signal: &'static str,
    callable: Callable,
}

impl Listener {
    pub fn new(mut source: Gd<Object>, signal: &'static str, react: impl Fn() + Send + Sync + 'static) -> Self {
        let callable = Callable::from_sync_fn(signal, move |_| react());
        // In the editor gdext's own `connect` keeps every callable for a hot reload, and warns of them at exit.
        source.call(by_name("Object.connect"), vslice![signal, callable]);
        Self { source: source.instance_id(), signal, callable }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Ok(mut source) = Gd::<Object>::try_from_instance_id(self.source) {
            source.disconnect(self.signal, &self.callable);
        }
    }
}

impl CdlodTerrain {
    /// Has a signal call one of this terrain's methods.
    pub(super) fn listen(&self, source: Gd<Object>, signal: &'static str, method: fn(&mut Self)) -> Listener {
        let id = self.base().instance_id();
        Listener::new(source, signal, move || {
            if let Ok(mut terrain) = Gd::<Self>::try_from_instance_id(id) {
                method(&mut terrain.bind_mut());
            }
        })
    }
}
