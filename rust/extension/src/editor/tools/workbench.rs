//! Joins the selection, the toolbar and the mouse.

use glam::Vec3;
use godot::classes::{
    Camera3D, InputEvent, InputEventKey, InputEventMouse, InputEventMouseButton, InputEventWithModifiers, Path3D,
};
use godot::global::{Key, MouseButton, MouseButtonMask};
use godot::prelude::*;
use quadland_terrain::tools::Aim;

use super::brush::Brush;
use super::cursor::{Cursor, Footprint};
use super::gesture::Gesture;
use super::offers::height_out_of_view;
use super::road;
use super::stamps::ShapeCache;
use super::step::Step;
use super::swatches::Swatch;
use super::tool::Tool;
use super::toolbar::{Page, Toolbar};
use crate::editor::picking::{self, Floors};
use crate::editor::pointer::Pointer;
use crate::editor::scene;
use crate::editor::words::length;
use crate::scatter::CdlodScatter;
use crate::terrain::CdlodTerrain;

/// What `]` multiplies the brush's size by.
const GROWTH: f64 = 1.25;

const NO_MAP: &str = "This terrain has no map yet.";
const NO_SCATTER: &str = "Add a CdlodScatter under the terrain first.";
const ROAD: &str = "Carves this path into the ground, level across.";

pub struct Workbench {
    pub toolbar: Toolbar,
    cursor: Cursor,
    floors: Floors,
    cache: ShapeCache,
    aim: Aim,
    gesture: Option<Gesture>,
    /// `None` while the mouse is outside the 3D views, or is turning one.
    pointer: Option<Pointer>,
    is_shift_held: bool,
    is_ctrl_held: bool,
    selected: Option<InstanceId>,
    /// What became of the last command. It stays for as long as the first page that shows it.
    news: Option<(String, Option<Page>)>,
}

impl Workbench {
    pub fn new(mut plugin: Gd<Node>) -> Self {
        let (toolbar, cursor) = (Toolbar::new(&plugin.clone().upcast()), Cursor::new(&mut plugin));
        let (floors, cache, aim, gesture, pointer, is_shift_held, is_ctrl_held, selected, news) = Default::default();
        Self { toolbar, cursor, floors, cache, aim, gesture, pointer, is_shift_held, is_ctrl_held, selected, news }
    }

    /// Catches up with the scene. Looking once a frame sees every cause of a change: a click, an undo or a script.
    pub fn refresh(&mut self) {
        self.follow_selection();
        if let Some(gesture) = &mut self.gesture {
            gesture.hold();
        }
        let (page, hint) = self.page();
        self.toolbar.show(page);
        self.news.take_if(|(news, first_page)| news.is_empty() || *first_page.get_or_insert(page) != page);
        self.toolbar.say(self.news.as_ref().map_or(&hint, |(news, _)| news));
        let footprint = self.footprint();
        self.cursor.show(footprint);
    }

    pub fn step_physics(&mut self) {
        // A brush would have the floor under it built anew at every dab.
        self.floors.update(self.pointer.as_ref().filter(|_| self.gesture.is_none()));
    }

    /// Takes every event of the editor's window, before any view does.
    pub fn overhear(&mut self, event: Gd<InputEvent>) {
        if let Ok(mouse) = event.clone().try_cast::<InputEventMouse>() {
            if mouse.is_pressed() {
                self.toolbar.end_typing(mouse.get_position());
            }
            // A view passes nothing on while a scene is dragged over it.
            let is_dragging = self.toolbar.side.get_viewport().is_some_and(|window| window.gui_is_dragging());
            self.pointer = is_dragging.then(|| Pointer::in_window(mouse.get_position())).flatten();
        }
        self.note_modifiers(event);
    }

    fn note_modifiers(&mut self, event: Gd<InputEvent>) {
        let Ok(event) = event.try_cast::<InputEventWithModifiers>() else { return };
        (self.is_shift_held, self.is_ctrl_held) = (event.is_shift_pressed(), event.is_command_or_control_pressed());
        // A modifier's own event does not count that modifier on every platform.
        match event.try_cast::<InputEventKey>().map(|key| (key.get_keycode(), key.is_pressed())) {
            Ok((Key::SHIFT, is_held)) => self.is_shift_held = is_held,
            Ok((Key::CTRL | Key::META, is_held)) => self.is_ctrl_held = is_held,
            _ => {}
        }
    }

    /// Takes an event of a 3D view. Returns whether it is used up.
    pub fn handle(&mut self, camera: Gd<Camera3D>, event: Gd<InputEvent>) -> bool {
        self.follow_selection();
        let event = match event.try_cast::<InputEventMouse>() {
            Ok(event) => event,
            Err(event) => return event.try_cast::<InputEventKey>().is_ok_and(|key| self.handle_key(&key)),
        };
        let pointer = Pointer { camera, pixel: event.get_position() };
        let is_held = |mask| event.get_button_mask().is_set(mask);
        let is_turning = is_held(MouseButtonMask::RIGHT) || is_held(MouseButtonMask::MIDDLE) || event.is_alt_pressed();
        self.pointer = Some(pointer.clone()).filter(|_| !is_turning);
        let button = event.clone().try_cast::<InputEventMouseButton>().ok().map(|click| click.get_button_index());
        let is_left = button == Some(MouseButton::LEFT);

        if let Some(gesture) = &mut self.gesture {
            // A window that loses the focus hears of the release at no place, or not at all.
            if button.is_none() && is_held(MouseButtonMask::LEFT) {
                gesture.follow(&pointer, &mut self.aim);
            } else if button.is_none() || is_left {
                self.finish();
            }
            return true;
        }
        if is_left && !is_turning && self.toolbar.tool() != Tool::Select {
            if event.is_pressed() {
                self.gesture = self.press(&pointer);
            }
            return true;
        }
        if is_left || button == Some(MouseButton::RIGHT) {
            picking::prepare_click(&pointer);
        }
        false
    }

    /// Ends any stroke, and keeps it.
    pub fn finish(&mut self) {
        if let Some(gesture) = self.gesture.take() {
            gesture.finish(&mut self.cache);
        }
    }

    pub fn tell(&mut self, news: String) {
        self.news = Some((news, None));
    }

    fn follow_selection(&mut self) {
        let selected = scene::selected::<Node>().map(|node| node.instance_id());
        if std::mem::replace(&mut self.selected, selected) != selected {
            self.finish();
            (self.aim, self.news) = Default::default();
            self.toolbar.take_up(Tool::Select);
            if let Some(terrain) = selected_terrain() {
                let scatters = self.list_scatters(&terrain);
                let picked = scatters.iter().position(|scatter| Some(scatter.instance_id()) == selected);
                picked.into_iter().for_each(|index| self.toolbar.scatters.pick(index));
            }
        }
    }

    /// Fills the page that suits the selection. Returns it, and its line of text.
    fn page(&mut self) -> (Page, String) {
        if let Some(terrain) = scene::selected::<Path3D>().as_ref().and_then(road::terrain_for) {
            self.toolbar.road_layers.show(Swatch::of_layers(&terrain, "No Paint"));
            return (Page::Road, ROAD.to_owned());
        }
        let Some(terrain) = selected_terrain() else { return (Page::Hidden, String::new()) };
        let Some((_, placement)) = scene::ground_of(&terrain) else {
            self.toolbar.take_up(Tool::Select);
            return (Page::Offers, NO_MAP.to_owned());
        };
        self.toolbar.fit_cells(placement.cell_width());
        let tool = self.toolbar.tool();
        match tool {
            Tool::Select if let Some(height) = height_out_of_view(&terrain) => {
                let side = if height > 0.0 { "above" } else { "below" };
                return (Page::OutOfView, format!("The ground is {} {side} the origin.", length(height.abs())));
            }
            Tool::Paint => self.toolbar.paint_layers.show(Swatch::of_layers(&terrain, "Automatic")),
            Tool::Ramp => self.toolbar.road_layers.show(Swatch::of_layers(&terrain, "No Paint")),
            Tool::Scatter if self.list_scatters(&terrain).is_empty() => {
                return (Page::Tool(tool), NO_SCATTER.to_owned());
            }
            _ => {}
        }
        (Page::Tool(tool), tool.hint())
    }

    /// Shows the terrain's scatters in the toolbar, and returns them in that order.
    fn list_scatters(&mut self, terrain: &Gd<CdlodTerrain>) -> Vec<Gd<CdlodScatter>> {
        let children = terrain.get_children();
        let scatters =
            Vec::from_iter(children.iter_shared().filter_map(|child| child.try_cast().ok()).filter(scene::saves));
        self.toolbar.scatters.show(scatters.iter().map(Swatch::of_scatter).collect());
        scatters
    }

    fn footprint(&mut self) -> Option<Footprint> {
        if let Some(gesture) = &self.gesture {
            return gesture.footprint(&mut self.cache);
        }
        let (terrain, brush, place) = self.aimed(&self.pointer.clone()?)?;
        brush.footprint(&terrain, &mut self.cache, place, place)
    }

    /// What a press would work on, with what, and where.
    fn aimed(&mut self, pointer: &Pointer) -> Option<(Gd<CdlodTerrain>, Brush, Vec3)> {
        let tool = Some(self.toolbar.tool()).filter(|&tool| tool != Tool::Select)?;
        let terrain = selected_terrain().filter(|terrain| terrain.is_visible_in_tree())?;
        let brush = self.toolbar.brush(if self.is_shift_held { Tool::Smooth } else { tool }, self.is_ctrl_held);
        let (map, placement) = scene::ground_of(&terrain)?;
        let place = self.aim.along(&map, &placement, pointer.ray(), pointer.reach(), brush.radius)?;
        Some((terrain, brush, place))
    }

    fn press(&mut self, pointer: &Pointer) -> Option<Gesture> {
        let (terrain, brush, place) = self.aimed(pointer)?;
        let step = match brush.tool {
            Tool::Flatten if brush.is_inverted => {
                self.toolbar.fix_level(place.y);
                return None;
            }
            Tool::Scatter => {
                self.list_scatters(&terrain).into_iter().nth(self.toolbar.scatters.picked()).map(Step::begin_scatter)
            }
            _ => Step::begin(&terrain),
        };
        Gesture::begin(terrain, brush, step?, pointer.pixel, place)
    }

    fn handle_key(&mut self, key: &InputEventKey) -> bool {
        if !key.is_pressed() || self.toolbar.tool() == Tool::Select {
            return false;
        }
        // Many keyboards type a bracket with another key and AltGr.
        match (key.get_keycode(), char::from_u32(key.get_unicode() as u32).unwrap_or_default()) {
            (Key::BRACKETLEFT, _) | (_, '[') => self.toolbar.resize(1.0 / GROWTH),
            (Key::BRACKETRIGHT, _) | (_, ']') => self.toolbar.resize(GROWTH),
            (Key::ESCAPE, _) => match self.gesture.take() {
                Some(gesture) => gesture.cancel(),
                None => self.toolbar.take_up(Tool::Select),
            },
            _ => return false,
        }
        true
    }
}

/// The terrain that is selected, or whose scatter is.
pub fn selected_terrain() -> Option<Gd<CdlodTerrain>> {
    let node = scene::selected::<Node>()?;
    if node.clone().try_cast::<CdlodScatter>().is_ok() { node.get_parent()? } else { node }.try_cast().ok()
}
