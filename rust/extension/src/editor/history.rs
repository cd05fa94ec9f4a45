//! Steps in the scene's undo history.

use godot::classes::{EditorPlugin, EditorUndoRedoManager};
use godot::prelude::*;

/// Something that has been done already, and how to undo and redo it.
pub struct Change {
    object: Gd<Object>,
    by: Means,
    undo: Variant,
    redo: Variant,
}

enum Means {
    Property(&'static str),
    ApplyEdits,
}

impl Change {
    /// Sets the property now.
    pub fn set(object: &Gd<impl Inherits<Object>>, property: &'static str, value: Variant) -> Self {
        let mut object = object.clone().upcast::<Object>();
        let undo = object.get(property);
        object.set(property, &value);
        Self { object, by: Means::Property(property), undo, redo: value }
    }

    /// Edits that have been made to a map or a scatter, as bytes for its `apply_edits`.
    pub fn edits(object: &Gd<impl Inherits<Object>>, undo: &[u8], redo: &[u8]) -> Self {
        let [undo, redo] = [undo, redo].map(|bytes| PackedByteArray::from(bytes).to_variant());
        Self { object: object.clone().upcast(), by: Means::ApplyEdits, undo, redo }
    }

    /// Undoes a change that is in no history.
    pub fn take_back(mut self) {
        match self.by {
            _ if !self.object.is_instance_valid() => {}
            Means::Property(property) => self.object.set(property, &self.undo),
            Means::ApplyEdits => drop(self.object.call("apply_edits", &[self.undo])),
        }
    }
}

/// Makes one step of the changes, if there are any, in the history of the scene that holds `node`.
pub fn record(name: &str, node: &Gd<impl Inherits<Object>>, changes: impl IntoIterator<Item = Change>) {
    let changes = Vec::from_iter(changes.into_iter().filter(|change| change.object.is_instance_valid()));
    let Some(mut history) = manager().filter(|_| !changes.is_empty()) else { return };
    history.create_action_ex(name).custom_context(&node.clone().upcast::<Object>()).done();
    for Change { object, by, undo, redo } in changes {
        match by {
            Means::Property(property) => {
                history.add_do_property(&object, property, &redo);
                history.add_undo_property(&object, property, &undo);
            }
            Means::ApplyEdits => {
                history.add_do_method(&object, "apply_edits", &[redo]);
                history.add_undo_method(&object, "apply_edits", &[undo]);
            }
        }
    }
    history.commit_action_ex().execute(false).done();
}

/// Up to engine 4.3 only a plugin has it, but any will do.
fn manager() -> Option<Gd<EditorUndoRedoManager>> {
    let plugin = EditorPlugin::new_alloc();
    let manager = plugin.get_undo_redo();
    plugin.free();
    manager
}
