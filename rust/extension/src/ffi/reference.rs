//! An object that one thread keeps alive for another.

use godot::prelude::*;

/// A reference that may change threads, since all that it can do is count and be dropped.
pub struct SendReference(Gd<RefCounted>);

// SAFETY: the engine counts references atomically, and lets any thread free a reference-counted object.
unsafe impl Send for SendReference {}

impl SendReference {
    pub fn new(object: &Gd<impl Inherits<RefCounted>>) -> Self {
        Self(object.clone().upcast())
    }

    pub fn id(&self) -> InstanceId {
        self.0.instance_id_unchecked()
    }

    pub fn is_shared(&self) -> bool {
        self.0.get_reference_count() > 1
    }
}
