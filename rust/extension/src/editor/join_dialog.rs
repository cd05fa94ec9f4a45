//! The dialog that joins elevation files into one `.qland`.

use std::time::Duration;

use godot::classes::editor_file_dialog::{Access, FileMode};
use godot::classes::resource_loader::CacheMode;
use godot::classes::text_server::AutowrapMode;
use godot::classes::{ConfirmationDialog, EditorInterface, IConfirmationDialog, Label, ProgressBar, ResourceLoader};
use godot::prelude::*;
use quadland_cdlod::SampleRect;
use quadland_terrain::{qland, source};

use super::import::elevation_filter;
use super::join_form::JoinForm;
use super::task::{Task, Written};
use super::widgets::file_chooser;
use crate::ffi::by_name;
use crate::heightmap::{loading, paged};

#[derive(GodotClass)]
#[class(tool, no_init, internal, base = ConfirmationDialog)]
pub struct CdlodJoinDialog {
    form: JoinForm,
    source_chooser: Gd<ConfirmationDialog>,
    target_chooser: Gd<ConfirmationDialog>,
    bar: Gd<ProgressBar>,
    status: Gd<Label>,
    /// The join that is under way, and the path that it writes.
    running: Option<(Task, GString)>,
    base: Base<ConfirmationDialog>,
}

#[godot_api]
impl IConfirmationDialog for CdlodJoinDialog {
    fn process(&mut self, _delta: f64) {
        let Some((task, target)) = &self.running else { return };
        self.bar.set_value(100.0 * f64::from(task.progress.done()));
        if let Some(written) = task.wait(Duration::ZERO) {
            self.finish(&target.clone(), written);
        }
    }

    /// The editor waits for every job as it closes.
    fn exit_tree(&mut self) {
        self.cancel();
    }
}

#[godot_api]
impl CdlodJoinDialog {
    #[func]
    fn choose_sources(&mut self) {
        self.source_chooser.call(by_name("EditorFileDialog.popup_file_dialog"), &[]);
    }

    #[func]
    fn add_sources(&mut self, paths: PackedStringArray) {
        self.form.add_files(paths.as_slice());
    }

    #[func]
    fn remove_sources(&mut self) {
        self.form.remove_selected_files();
    }

    #[func]
    fn choose_target(&mut self) {
        if self.form.paths().is_empty() {
            self.say("Add the files to join first.", "error_color");
        } else {
            self.target_chooser.call(by_name("EditorFileDialog.popup_file_dialog"), &[]);
        }
    }

    #[func]
    fn start(&mut self, target: GString) {
        let (paths, options, precision) = (self.form.paths(), self.form.options(), self.form.precision());
        let path = paged::on_disk(&target);
        let task = Task::start(move |progress| {
            let raster = loading::join(&Vec::from_iter(paths.iter().map(GString::from)), &options)
                .map_err(|refusal| qland::Error::Source(refusal.into_text()))?;
            let all = SampleRect::new(glam::UVec2::ZERO, raster.size());
            source::import(raster, all, &path, precision, String::new(), progress)
        });
        self.say(&format!("Writing {target}"), "font_color");
        self.set_running(Some((task, target)));
    }

    #[func]
    fn cancel(&self) {
        if let Some((task, _)) = &self.running {
            task.progress.cancel();
        }
    }
}

impl CdlodJoinDialog {
    pub fn add_to_editor() -> Gd<Self> {
        let targets = format!("*.{};Paged heightmap", paged::EXTENSION);
        let mut dialog = Gd::from_init_fn(|base| Self {
            form: JoinForm::new(),
            source_chooser: file_chooser(FileMode::OPEN_FILES, Access::FILESYSTEM, &elevation_filter(&[])),
            target_chooser: file_chooser(FileMode::SAVE_FILE, Access::RESOURCES, &targets),
            bar: ProgressBar::new_alloc(),
            status: Label::new_alloc(),
            running: None,
            base,
        });
        dialog.bind_mut().assemble();
        if let Some(mut editor) = EditorInterface::singleton().get_base_control() {
            editor.add_child(&dialog);
        }
        dialog
    }

    fn assemble(&mut self) {
        let mut window = self.base().clone();
        window.set_title("Join Heightmaps");
        window.set_ok_button_text("Join...");
        window.set_hide_on_ok(false);
        window.add_child(&self.form.root);
        window.add_child(&self.source_chooser);
        window.add_child(&self.target_chooser);
        self.form.root.add_child(&self.status);
        self.form.root.add_child(&self.bar);
        self.target_chooser.set("current_file", &format!("world.{}", paged::EXTENSION).to_variant());
        self.status.set_autowrap_mode(AutowrapMode::WORD_SMART);
        self.status.hide();
        self.bar.hide();

        let this = window.clone();
        self.form.add_button.connect("pressed", &this.callable("choose_sources"));
        self.form.remove_button.connect("pressed", &this.callable("remove_sources"));
        self.source_chooser.connect("files_selected", &this.callable("add_sources"));
        self.target_chooser.connect("file_selected", &this.callable("start"));
        window.connect("files_dropped", &this.callable("add_sources"));
        window.connect("confirmed", &this.callable("choose_target"));
        window.connect("canceled", &this.callable("cancel"));
    }

    fn finish(&mut self, target: &GString, written: Written) {
        self.set_running(None);
        self.status.hide();
        match written {
            Ok(()) => {
                // The editor may run its main loop meanwhile.
                let mut unbound = self.base_mut();
                unbound.hide();
                reveal(target);
            }
            Err(qland::Error::Cancelled) => {}
            Err(cause) => self.say(&format!("Cannot write {target}: {cause}"), "error_color"),
        }
    }

    fn set_running(&mut self, running: Option<(Task, GString)>) {
        self.bar.set_value(0.0);
        self.bar.set_visible(running.is_some());
        if let Some(mut join_button) = self.base().get_ok_button() {
            join_button.set_disabled(running.is_some());
        }
        self.running = running;
    }

    fn say(&mut self, text: &str, color: &str) {
        let color = self.status.get_theme_color_ex(color).theme_type("Editor").done();
        // A wrapping label that has had no width yet would make the window as tall as the screen.
        self.status.set_size(Vector2::new(self.form.root.get_size().x, 0.0));
        self.status.add_theme_color_override("font_color", color);
        self.status.set_text(text);
        self.status.show();
    }
}

/// Shows a new file in the FileSystem dock, and in the terrains that had the file that it replaced.
fn reveal(path: &GString) {
    let (mut editor, mut loader) = (EditorInterface::singleton(), ResourceLoader::singleton());
    if loader.has_cached(path) {
        loader.load_ex(path).cache_mode(CacheMode::REPLACE).done();
    }
    if let Some(mut project) = editor.get_resource_filesystem() {
        project.update_file(path);
    }
    // The dock lists the file only once this frame's deferred calls have run.
    editor.call_deferred(by_name("EditorInterface.select_file"), &[path.to_variant()]);
}
