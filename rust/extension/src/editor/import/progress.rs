//! A progress bar and a Cancel button for a long import.
//!
//! An import holds the main thread, and an extension can reach neither the editor's own progress dialog nor its main loop.
//! So no control would be laid out or redrawn. Instead a worker writes, while the main thread takes the window's events
//! and paints straight on a canvas of the rendering server.

use std::sync::Arc;
use std::time::Duration;

use godot::classes::{
    Control, DisplayServer, EditorInterface, FileAccess, InputEvent, InputEventKey, InputEventMouseButton,
    RenderingServer, Window,
};
use godot::global::{Error, HorizontalAlignment, Key, MouseButton};
use godot::prelude::*;
use quadland_terrain::Progress;

use crate::display::is_headless;
use crate::editor::task::{Task, Written};
use crate::editor::widgets::editor_scale;
use crate::ffi::by_name;

/// An import that ends sooner shows nothing.
const QUICK: Duration = Duration::from_millis(500);
const BETWEEN_FRAMES: Duration = Duration::from_millis(100);

// Places from the window's centre, at an editor scale of 1. The panel hides the editor's own bar, which stands still.
const PANEL: Rect2 = Rect2::from_components(-280.0, -75.0, 560.0, 150.0);
const TITLE: Rect2 = Rect2::from_components(-240.0, -46.0, 480.0, 24.0);
const BAR: Rect2 = Rect2::from_components(-240.0, -16.0, 480.0, 24.0);
const BUTTON: Rect2 = Rect2::from_components(-65.0, 18.0, 130.0, 28.0);

/// Runs `write`, and shows how far it has come if it takes long and there is a window to show that in.
pub fn show_during(source: &GString, write: impl FnOnce(&Progress) -> Written + Send + 'static) -> Written {
    if !godot::init::is_main_thread() || is_headless() {
        return write(&Progress::default());
    }
    let task = Task::start(write);
    if let Some(written) = task.wait(QUICK) {
        return written;
    }
    let overlay = Overlay::open(format!("Importing {}", source.get_file()), &task.progress);
    loop {
        DisplayServer::singleton().process_events();
        if let Some(overlay) = &overlay {
            overlay.paint(&task.progress);
        }
        if let Some(written) = task.wait(BETWEEN_FRAMES) {
            return written;
        }
    }
}

/// Says what became of a cancelled import, and gives the answer with which the editor will not start it again by itself.
pub fn after_cancel(source: &GString, target: &GString) -> Error {
    // An error would mark the earlier result as invalid, and break the scenes that use it.
    let (state, answer) = match FileAccess::file_exists(target) {
        true => ("keeps the heights and options of its last import", Error::OK),
        false => ("cannot be used yet", Error::ERR_SKIP),
    };
    godot_warn!(
        "CdlodHeightmap: importing \"{source}\" was cancelled, so it {state}. To import it, select it in the FileSystem \
         dock and press Reimport in the Import dock."
    );
    answer
}

/// It lies over the foremost window, and takes all of that window's input until it is dropped.
struct Overlay {
    title: String,
    window: Gd<Window>,
    /// Has the editor's theme.
    editor: Gd<Control>,
    canvas: Rid,
    item: Rid,
    listener: Callable,
    was_input_disabled: bool,
}

impl Overlay {
    fn open(title: String, progress: &Arc<Progress>) -> Option<Self> {
        let editor = EditorInterface::singleton().get_base_control().filter(|editor| editor.is_inside_tree())?;
        // Up to 4.3 this is the editor's progress dialog, which is a window of its own.
        let mut window = editor.get_last_exclusive_window()?;
        let mut server = RenderingServer::singleton();
        let (viewport, canvas, item) = (window.get_viewport_rid(), server.canvas_create(), server.canvas_item_create());
        server.canvas_item_set_parent(item, canvas);
        server.viewport_attach_canvas(viewport, canvas);
        server.viewport_set_canvas_stacking(viewport, canvas, i32::MAX, 0);

        let (progress, listened) = (Arc::clone(progress), window.clone());
        let listener = Callable::from_fn("cancel_import", move |arguments| {
            let event = arguments.first().and_then(|event| event.try_to().ok());
            if event.is_some_and(|event| asks_to_cancel(event, placed(BUTTON, &listened))) {
                progress.cancel();
            }
        });
        // gdext's own `connect` would keep the closure on a list, and warn of it as the editor closes.
        window.call(by_name("Object.connect"), vslice!["window_input", listener]);
        let was_input_disabled = window.is_input_disabled();
        window.set_disable_input(true);
        Some(Self { title, window, editor, canvas, item, listener, was_input_disabled })
    }

    fn paint(&self, progress: &Progress) {
        if !self.window.is_instance_valid() {
            return;
        }
        let mut server = RenderingServer::singleton();
        server.canvas_item_clear(self.item);
        let done = Rect2 { size: BAR.size * Vector2::new(progress.done(), 1.0), ..BAR };
        let shapes = [
            (PANEL.grow(2.0), "contrast_color_1"),
            (PANEL, "base_color"),
            (BAR, "dark_color_3"),
            (done, "highlight_color"),
            (BUTTON, "contrast_color_1"),
        ];
        for (rect, color) in shapes {
            server.canvas_item_add_rect(self.item, placed(rect, &self.window), self.color(color));
        }
        self.write(TITLE, &self.title);
        self.write(BAR, &format!("{:.1}%", 100.0 * progress.done()));
        self.write(BUTTON, if progress.is_cancelled() { "Cancelling..." } else { "Cancel (Esc)" });
        server.force_draw();
    }

    /// Centres one line in `rect`.
    fn write(&self, rect: Rect2, text: &str) {
        let Some(font) = self.editor.get_theme_default_font() else { return };
        let (rect, size) = (placed(rect, &self.window), self.editor.get_theme_default_font_size());
        let baseline = Vector2::new(rect.position.x, rect.center().y + 0.35 * size as f32);
        font.draw_string_ex(self.item, baseline.round(), text)
            .alignment(HorizontalAlignment::CENTER)
            .width(rect.size.x)
            .font_size(size)
            .modulate(self.color("font_color"))
            .done();
    }

    fn color(&self, name: &str) -> Color {
        self.editor.get_theme_color_ex(name).theme_type("Editor").done()
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        let mut server = RenderingServer::singleton();
        server.free_rid(self.item);
        server.free_rid(self.canvas);
        if self.window.is_instance_valid() {
            self.window.disconnect("window_input", &self.listener);
            self.window.set_disable_input(self.was_input_disabled);
        }
    }
}

/// Where a part of the panel lies in the window.
fn placed(rect: Rect2, window: &Gd<Window>) -> Rect2 {
    let scale = editor_scale();
    Rect2::new((window.get_visible_rect().center() + rect.position * scale).round(), rect.size * scale)
}

fn asks_to_cancel(event: Gd<InputEvent>, button: Rect2) -> bool {
    let is_escape = |key: Gd<InputEventKey>| key.get_keycode() == Key::ESCAPE;
    let is_on_button = |click: Gd<InputEventMouseButton>| {
        click.get_button_index() == MouseButton::LEFT && button.contains_point(click.get_position())
    };
    event.is_pressed() && (event.clone().try_cast().is_ok_and(is_escape) || event.try_cast().is_ok_and(is_on_button))
}
