//! Connections to the engine's signals that end when they are dropped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;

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

    /// Has a signal call a method of the object `id`, for as long as that lives.
    pub fn calling<C>(id: InstanceId, source: Gd<Object>, signal: &'static str, method: fn(&mut C)) -> Self
    where
        C: GodotClass + Bounds<Declarer = DeclUser>,
    {
        Self::new(source, signal, move || {
            if let Ok(mut object) = Gd::<C>::try_from_instance_id(id) {
                method(&mut object.bind_mut());
            }
        })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Ok(mut source) = Gd::<Object>::try_from_instance_id(self.source) {
            source.disconnect(self.signal, &self.callable);
        }
    }
}

/// Notices when a resource emits `changed`.
pub struct Watch {
    _listener: Listener,
    fired: Arc<AtomicBool>,
}

impl Watch {
    pub fn new(resource: &Gd<impl Inherits<Object>>) -> Self {
        let fired = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&fired);
        let listener = Listener::new(resource.clone().upcast(), "changed", move || flag.store(true, Ordering::Relaxed));
        Self { _listener: listener, fired }
    }

    pub fn has_fired(&self) -> bool {
        self.fired.load(Ordering::Relaxed)
    }
}
