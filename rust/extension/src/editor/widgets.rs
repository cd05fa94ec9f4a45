//! The controls that the editor's forms share.

use godot::classes::control::SizeFlags;
use godot::classes::editor_file_dialog::{Access, FileMode};
use godot::classes::{Button, ConfirmationDialog, Control, EditorFileDialog, EditorInterface, HBoxContainer, Label};
use godot::prelude::*;

/// What sizes in pixels are multiplied by.
pub fn editor_scale() -> f32 {
    EditorInterface::singleton().get_editor_scale()
}

pub fn row(controls: &[Gd<Control>]) -> Gd<HBoxContainer> {
    let mut row = HBoxContainer::new_alloc();
    row.set_h_size_flags(SizeFlags::EXPAND_FILL);
    controls.iter().for_each(|control| row.add_child(control));
    row
}

pub fn label(text: &str) -> Gd<Label> {
    let mut label = Label::new_alloc();
    label.set_text(text);
    label
}

pub fn button(text: &str) -> Gd<Button> {
    let mut button = Button::new_alloc();
    button.set_text(text);
    button
}

/// It goes by the properties' names, as their setters have moved to another class since 4.3.
pub fn file_chooser(mode: FileMode, access: Access, filter: &str) -> Gd<ConfirmationDialog> {
    let mut chooser = EditorFileDialog::new_alloc().upcast::<ConfirmationDialog>();
    chooser.set("file_mode", &mode.to_variant());
    chooser.set("access", &access.to_variant());
    chooser.set("filters", &PackedStringArray::from([GString::from(filter)]).to_variant());
    chooser
}
