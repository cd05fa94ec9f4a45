//! The terrain's tools in the 3D view. They are a face on the methods that scripts have.

mod brush;
mod cursor;
mod dial;
mod gesture;
mod offers;
mod road;
mod stamps;
mod step;
mod swatches;
mod tool;
mod toolbar;
mod workbench;

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::editor_file_dialog::{Access, FileMode};
use godot::classes::editor_plugin::{AfterGuiInput, CustomControlContainer};
use godot::classes::{Camera3D, EditorPlugin, IEditorPlugin, InputEvent, Path3D};
use godot::prelude::*;
use offers::Offer;
use workbench::{Workbench, selected_terrain};

use super::import::elevation_filter;
use super::inspector::CdlodInspectorPlugin;
use super::picking::CdlodTerrainGizmos;
use super::scene;
use super::widgets::file_chooser;
use crate::ffi::by_name;
use crate::heightmap::paged;

const SIDE: CustomControlContainer = CustomControlContainer::SPATIAL_EDITOR_SIDE_LEFT;
const BOTTOM: CustomControlContainer = CustomControlContainer::SPATIAL_EDITOR_BOTTOM;

/// A script that hears of an edit may do anything, and so have the editor call us again. So the plugin is never bound
/// while it works, and a call from within another is passed over.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct CdlodTerrainPlugin {
    workbench: Rc<RefCell<Option<Workbench>>>,
    #[init(val = CdlodTerrainGizmos::new_gd())]
    gizmos: Gd<CdlodTerrainGizmos>,
    #[init(val = CdlodInspectorPlugin::new_gd())]
    inspector: Gd<CdlodInspectorPlugin>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for CdlodTerrainPlugin {
    fn enter_tree(&mut self) {
        let (workbench, gizmos, inspector) =
            (Workbench::new(self.to_gd().upcast()), self.gizmos.clone(), self.inspector.clone());
        let mut plugin = self.base_mut();
        plugin.add_control_to_container(SIDE, &workbench.toolbar.side);
        plugin.add_control_to_container(BOTTOM, &workbench.toolbar.bottom);
        plugin.add_node_3d_gizmo_plugin(&gizmos);
        plugin.add_inspector_plugin(&inspector);
        // Clicks and drops must find the ground whatever is selected.
        plugin.set_input_event_forwarding_always_enabled();
        // The floors must be there before the editor casts its rays.
        plugin.set_physics_process_priority(-1);
        drop(plugin);
        self.workbench = Rc::new(RefCell::new(Some(workbench)));
    }

    fn exit_tree(&mut self) {
        let (workbench, gizmos, inspector) = (self.workbench.take(), self.gizmos.clone(), self.inspector.clone());
        let mut plugin = self.base_mut();
        plugin.remove_node_3d_gizmo_plugin(&gizmos);
        plugin.remove_inspector_plugin(&inspector);
        let bars = workbench.map(|Workbench { toolbar, .. }| [toolbar.side, toolbar.bottom]);
        bars.into_iter().flatten().filter(Gd::is_instance_valid).for_each(|mut bar| bar.queue_free());
    }

    #[func(gd_self)]
    fn process(this: Gd<Self>, _delta: f64) {
        work(&this, Workbench::refresh);
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        work(&this, Workbench::step_physics);
    }

    #[func(gd_self)]
    fn input(this: Gd<Self>, event: Gd<InputEvent>) {
        work(&this, |workbench| workbench.overhear(event));
    }

    #[func(gd_self)]
    fn forward_3d_gui_input(this: Gd<Self>, camera: Option<Gd<Camera3D>>, event: Option<Gd<InputEvent>>) -> i32 {
        let is_used = camera.zip(event).and_then(|(camera, event)| work(&this, |bench| bench.handle(camera, event)));
        if is_used == Some(true) { AfterGuiInput::STOP } else { AfterGuiInput::PASS }.ord()
    }

    /// The editor calls this before it saves or runs a scene.
    #[func(gd_self)]
    fn apply_changes(this: Gd<Self>) {
        work(&this, Workbench::finish);
    }
}

/// What the toolbar's buttons call.
#[godot_api]
impl CdlodTerrainPlugin {
    #[func(gd_self)]
    fn make_map(this: Gd<Self>, offer: Offer) {
        command(&this, |workbench| offers::make_map(&selected_terrain()?, offer, workbench.toolbar.map_side()));
    }

    #[func(gd_self)]
    fn choose_map(mut this: Gd<Self>) {
        let filter = elevation_filter(&[paged::EXTENSION, "res", "tres"]);
        let mut chooser = file_chooser(FileMode::OPEN_FILE, Access::FILESYSTEM, &filter);
        this.add_child(&chooser);
        chooser.connect("file_selected", &this.callable("load_map"));
        let close = chooser.callable("queue_free");
        chooser.connect("file_selected", &close.unbind(1));
        chooser.connect("canceled", &close);
        chooser.call(by_name("EditorFileDialog.popup_file_dialog"), &[]);
    }

    #[func(gd_self)]
    fn load_map(this: Gd<Self>, path: GString) {
        let failure = || format!("{} could not be read. The Output panel says why.", path.get_file());
        command(&this, |_| Some(offers::load_map(&selected_terrain()?, &path).unwrap_or_else(failure)));
    }

    #[func(gd_self)]
    fn bring_to_origin(this: Gd<Self>) {
        command(&this, |_| Some(offers::bring_to_origin(&selected_terrain()?)));
    }

    #[func(gd_self)]
    fn carve_road(this: Gd<Self>) {
        command(&this, |workbench| Some(workbench.toolbar.road().carve(&scene::selected::<Path3D>()?)));
    }
}

fn work<T>(plugin: &Gd<CdlodTerrainPlugin>, job: impl FnOnce(&mut Workbench) -> T) -> Option<T> {
    let workbench = Rc::clone(&plugin.bind().workbench);
    workbench.try_borrow_mut().ok()?.as_mut().map(job)
}

/// Runs a job that gives news for the user.
fn command(plugin: &Gd<CdlodTerrainPlugin>, job: impl FnOnce(&mut Workbench) -> Option<String>) {
    work(plugin, |workbench| job(workbench).map(|news| workbench.tell(news)));
}
