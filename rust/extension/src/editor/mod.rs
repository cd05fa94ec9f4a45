//! What the addon adds to the editor. In a game none of it runs.

mod history;
mod import;
mod inspector;
mod join_dialog;
mod join_form;
mod picking;
mod pointer;
mod scene;
mod task;
mod tools;
mod unsaved;
mod widgets;
mod words;

use godot::classes::{EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;
use import::CdlodHeightmapImporter;
use join_dialog::CdlodJoinDialog;

const JOIN_ITEM: &str = "Join Heightmaps...";

/// The engine starts an extension's editor plugins by itself, so there is nothing to enable.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct CdlodHeightmapPlugin {
    importer: Option<Gd<CdlodHeightmapImporter>>,
    /// Made when it is first asked for. It keeps the user's choices from then on.
    join_dialog: Option<Gd<CdlodJoinDialog>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl CdlodHeightmapPlugin {
    /// It takes no `self`, as the editor runs on during an import and may call the plugin.
    #[func]
    fn after_scan(_has_changes: bool) {
        import::reimport_changed();
    }

    /// A reimport would replace a script's edits.
    #[func]
    fn before_reimport(_files: PackedStringArray) {
        unsaved::settle();
    }

    #[func]
    fn open_join_dialog(&mut self) {
        let mut dialog = self.join_dialog.get_or_insert_with(CdlodJoinDialog::add_to_editor).clone();
        let _unbound = self.base_mut();
        dialog.popup_centered();
    }
}

#[godot_api]
impl IEditorPlugin for CdlodHeightmapPlugin {
    fn enter_tree(&mut self) {
        let importer = CdlodHeightmapImporter::new_gd();
        self.base_mut().add_import_plugin(&importer);
        self.importer = Some(importer);
        if let Some(mut project) = EditorInterface::singleton().get_resource_filesystem() {
            project.connect("sources_changed", &self.base().callable("after_scan"));
            project.connect("resources_reimporting", &self.base().callable("before_reimport"));
        }
        let open_join_dialog = self.base().callable("open_join_dialog");
        self.base_mut().add_tool_menu_item(JOIN_ITEM, &open_join_dialog);
    }

    fn exit_tree(&mut self) {
        if let Some(importer) = self.importer.take() {
            self.base_mut().remove_import_plugin(&importer);
        }
        self.base_mut().remove_tool_menu_item(JOIN_ITEM);
        if let Some(mut dialog) = self.join_dialog.take().filter(Gd::is_instance_valid) {
            dialog.queue_free();
        }
    }

    #[func(gd_self)]
    fn process(_this: Gd<Self>, _delta: f64) {
        unsaved::settle();
    }

    /// The editor calls this before it saves or runs a scene.
    #[func(gd_self)]
    fn apply_changes(_this: Gd<Self>) {
        unsaved::settle();
    }

    #[func(gd_self)]
    fn get_unsaved_status(_this: Gd<Self>, _for_scene: GString) -> GString {
        let files = unsaved::files().join("\n");
        if files.is_empty() { GString::new() } else { GString::from(&format!("Save the edited heightmaps?\n{files}")) }
    }

    /// The editor calls this whenever it saves a scene.
    #[func(gd_self)]
    fn save_external_data(_this: Gd<Self>) {
        unsaved::save_all();
    }
}
