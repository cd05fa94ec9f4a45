//! The tools beside the 3D view, and the bar of their settings under it.

use godot::classes::control::{FocusMode, MouseFilter};
use godot::classes::text_server::OverrunBehavior;
use godot::classes::{
    Button, ButtonGroup, CheckBox, ColorPickerButton, Control, EditorInterface, EditorResourcePicker, HFlowContainer,
    Label, OptionButton, SpinBox, VBoxContainer,
};
use godot::obj::NewAlloc;
use godot::prelude::*;
use quadland_terrain::edit::Profile;

use super::brush::Brush;
use super::cursor::show_move_gizmo;
use super::dial::Dial;
use super::offers::Offer;
use super::road::Road;
use super::stamps::{self, Stamp};
use super::swatches::Swatches;
use super::tool::Tool;
use crate::editor::widgets::{button, editor_scale, label};
use crate::heightmap::CdlodHeightmap;

/// Of a brush's width, in cells. A wider one could not keep up with the hand.
const SIZES: [f64; 2] = [2.0, 1024.0];
const USUAL_SIZE: f64 = 32.0;
const PROFILES: [(&str, Profile); 3] = [("Soft", Profile::Soft), ("Hard", Profile::Hard), ("Rough", Profile::Rough)];
const MAP_SIDES: [i32; 5] = [256, 512, 1024, 2048, 4096];

/// What the toolbar is showing.
#[derive(Clone, Copy, PartialEq)]
pub enum Page {
    Hidden,
    /// For a terrain with no map.
    Offers,
    /// No tool is in hand, and the ground is far from the origin.
    OutOfView,
    Tool(Tool),
    Road,
}

type Belongs = fn(Page) -> bool;

pub struct Toolbar {
    pub side: Gd<VBoxContainer>,
    pub bottom: Gd<VBoxContainer>,
    pub paint_layers: Swatches,
    pub road_layers: Swatches,
    pub scatters: Swatches,
    tools: [Gd<Button>; Tool::ALL.len()],
    size: Dial,
    strength: Dial,
    profile: Gd<OptionButton>,
    fixes_level: Gd<CheckBox>,
    level: Gd<SpinBox>,
    stamp_shape: Gd<OptionButton>,
    stamp_map: Gd<EditorResourcePicker>,
    stamp_mode: Gd<OptionButton>,
    stamp_turn: Dial,
    tint: Gd<ColorPickerButton>,
    road_width: Dial,
    road_banks: Dial,
    follows_ground: Gd<CheckBox>,
    map_side: Gd<OptionButton>,
    message: Gd<Label>,
    /// Each control of the bar, and the pages that it is on.
    parts: Vec<(Gd<Control>, Belongs)>,
    page: Page,
    /// Each tool keeps its own, in percent.
    strengths: [f64; Tool::ALL.len()],
    cell_width: f64,
}

impl Toolbar {
    /// Its buttons call methods of `plugin`.
    pub fn new(plugin: &Gd<Object>) -> Self {
        let group = ButtonGroup::new_gd();
        let mut toolbar = Self {
            side: named("TerrainTools"),
            bottom: named("TerrainSettings"),
            paint_layers: Swatches::new("PaintLayers", 1),
            road_layers: Swatches::new("RoadLayers", 0),
            scatters: Swatches::new("Scatters", 0),
            tools: Tool::ALL.map(|tool| tool_button(tool, &group)),
            size: Dial::of_metres("Size", SIZES, USUAL_SIZE),
            strength: Dial::new("Strength", "%", [1.0, 100.0], 50.0),
            profile: choice("Profile", "The brush's shape", PROFILES.map(|(name, _)| name)),
            fixes_level: check_box("Fixed Height", "Level to this height, wherever the stroke starts"),
            level: named("Level"),
            stamp_shape: choice(
                "StampShape",
                "The shape, unless a heightmap is in the slot",
                stamps::SHAPES.map(|(name, _)| name),
            ),
            stamp_map: named("StampMap"),
            stamp_mode: choice("StampMode", "How the shape meets the ground", stamps::MODES),
            stamp_turn: Dial::new("Turn", "°", [0.0, 360.0], 0.0),
            tint: named("Color"),
            road_width: Dial::of_metres("Width", [1.0, 500.0], 6.0),
            road_banks: Dial::of_metres("Banks", [0.5, 500.0], 6.0),
            follows_ground: check_box("Follow the Ground", "Take the ground's heights, evened out, for the path's"),
            map_side: choice(
                "MapSide",
                "The side of a flat map or of mountains",
                MAP_SIDES.map(|side| format!("{side} m")),
            ),
            message: named("Message"),
            parts: Vec::new(),
            page: Page::Offers,
            strengths: Tool::ALL.map(|tool| 100.0 * f64::from(tool.usual_strength().unwrap_or(1.0))),
            cell_width: 1.0,
        };
        toolbar.configure();
        toolbar.lay_out(plugin);
        toolbar.take_up(Tool::Select);
        toolbar.show(Page::Hidden);
        toolbar
    }

    pub fn tool(&self) -> Tool {
        Tool::ALL.into_iter().find(|&tool| self.tools[tool as usize].is_pressed()).unwrap_or(Tool::Select)
    }

    pub fn take_up(&mut self, tool: Tool) {
        self.tools[tool as usize].set_pressed(true);
    }

    pub fn show(&mut self, page: Page) {
        let old = std::mem::replace(&mut self.page, page);
        if old == page {
            return;
        }
        if let Page::Tool(tool) = old {
            self.strengths[tool as usize] = self.strength.value();
        }
        if let Page::Tool(tool) = page {
            self.strength.set_value(self.strengths[tool as usize]);
        }
        show_move_gizmo(!matches!(page, Page::Tool(tool) if tool != Tool::Select));
        self.side.set_visible(matches!(page, Page::Tool(_) | Page::OutOfView));
        self.bottom.set_visible(page != Page::Hidden);
        self.parts.iter_mut().for_each(|(control, belongs)| control.set_visible(belongs(page)));
    }

    pub fn say(&mut self, text: &str) {
        self.message.set_text(text);
        self.message.set_tooltip_text(text);
    }

    /// The brush keeps its size in cells, which suits a map of any scale.
    pub fn fit_cells(&mut self, cell_width: f32) {
        let cell_width = f64::from(cell_width);
        if cell_width.is_normal() && (cell_width / self.cell_width - 1.0).abs() > 1e-3 {
            let cells = self.size.value() / std::mem::replace(&mut self.cell_width, cell_width);
            self.size.set_range(SIZES.map(|cells| cells * cell_width));
            self.size.set_value(cells * cell_width);
        }
    }

    /// Takes a number that is being typed, if a click at `place` leaves its field. By itself it would be too late for a stroke.
    pub fn end_typing(&self, place: Vector2) {
        let field = self.bottom.get_viewport().and_then(|window| window.gui_get_focus_owner()?.get_parent());
        if let Some(mut field) = field.and_then(|field| field.try_cast::<SpinBox>().ok())
            && self.bottom.is_ancestor_of(&field)
            && !field.get_global_rect().contains_point(place)
        {
            field.apply();
        }
    }

    pub fn resize(&mut self, factor: f64) {
        self.size.set_value(self.size.value() * factor);
    }

    pub fn fix_level(&mut self, height: f32) {
        self.fixes_level.set_pressed(true);
        self.level.set_value(height.into());
    }

    /// The settings as they stand, for `tool`, which need not be the one in hand.
    pub fn brush(&mut self, tool: Tool, is_inverted: bool) -> Brush {
        let percent = if self.page == Page::Tool(tool) { self.strength.value() } else { self.strengths[tool as usize] };
        let layers = if tool == Tool::Paint { &mut self.paint_layers } else { &mut self.road_layers };
        Brush {
            tool,
            is_inverted,
            layer: layers.picked() as i64 - 1,
            radius: self.size.value() as f32 / 2.0,
            strength: percent as f32 / 100.0,
            profile: match tool {
                Tool::Hole => Profile::Hard,
                _ if tool.has_profile() => PROFILES[self.profile.get_selected() as usize].1,
                _ => Profile::Soft,
            },
            level: self.fixes_level.is_pressed().then(|| self.level.get_value() as f32),
            color: self.tint.get_pick_color(),
            stamp: Stamp {
                map: self.stamp_map.get_edited_resource().and_then(|map| map.try_cast().ok()),
                shape: self.stamp_shape.get_selected() as usize,
                mode: self.stamp_mode.get_selected() as usize,
                turn: (self.stamp_turn.value() as f32).to_radians(),
            },
        }
    }

    pub fn road(&mut self) -> Road {
        Road {
            width: self.road_width.value() as f32,
            banks: self.road_banks.value() as f32,
            layer: self.road_layers.picked() as i64 - 1,
            follows_ground: self.follows_ground.is_pressed(),
        }
    }

    /// In cells.
    pub fn map_side(&self) -> i32 {
        MAP_SIDES[self.map_side.get_selected() as usize]
    }

    fn configure(&mut self) {
        let scale = editor_scale();
        self.level.set_allow_lesser(true);
        self.level.set_allow_greater(true);
        self.level.set_step(0.01);
        self.level.set_suffix("m");
        self.stamp_map.set_base_type(&CdlodHeightmap::class_id().to_gstring());
        self.stamp_map.set_tooltip_text("Drop a heightmap here, to stamp with it");
        self.stamp_map.set_custom_minimum_size(Vector2::new(130.0, 0.0) * scale);
        self.tint.set_pick_color(Color::from_rgb(0.75, 0.6, 0.4));
        self.tint.set_edit_alpha(false);
        self.tint.set_custom_minimum_size(Vector2::new(60.0, 0.0) * scale);
        self.map_side.select(1);
        self.message.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
        self.message.set_mouse_filter(MouseFilter::PASS);
    }

    fn lay_out(&mut self, plugin: &Gd<Object>) {
        let command = |text: &str, method: &str, arguments: &[Variant]| {
            let mut button = button(text);
            button.connect("pressed", &plugin.callable(method).bind(arguments));
            button.upcast::<Control>()
        };
        let offer = |offer: Offer| command(&format!("{offer:?}"), "make_map", vslice![offer]);
        let is_offers: Belongs = |page| page == Page::Offers;
        let is_road: Belongs = |page| page == Page::Road;
        let is_flatten: Belongs = |page| page == Page::Tool(Tool::Flatten);
        let is_stamp: Belongs = |page| page == Page::Tool(Tool::Stamp);
        let settings: [(Gd<Control>, Belongs); _] = [
            (self.size.row(), |page| matches!(page, Page::Tool(_))),
            (self.strength.row(), |page| matches!(page, Page::Tool(tool) if tool.usual_strength().is_some())),
            (self.profile.clone().upcast(), |page| matches!(page, Page::Tool(tool) if tool.has_profile())),
            (self.fixes_level.clone().upcast(), is_flatten),
            (self.level.clone().upcast(), is_flatten),
            (self.stamp_turn.row(), is_stamp),
            (self.stamp_shape.clone().upcast(), is_stamp),
            (self.stamp_map.clone().upcast(), is_stamp),
            (self.stamp_mode.clone().upcast(), is_stamp),
            (self.tint.clone().upcast(), |page| page == Page::Tool(Tool::Tint)),
            (command("Carve Road", "carve_road", &[]), is_road),
            (self.road_width.row(), is_road),
            (self.road_banks.row(), is_road),
            (self.follows_ground.clone().upcast(), is_road),
            (label("Start with").upcast(), is_offers),
            (self.map_side.clone().upcast(), is_offers),
            (offer(Offer::Flat), is_offers),
            (offer(Offer::Mountains), is_offers),
            (offer(Offer::Endless), is_offers),
            (command("File...", "choose_map", &[]), is_offers),
            (command("Bring It to the Origin", "bring_to_origin", &[]), |page| page == Page::OutOfView),
        ];
        let strips: [(Gd<Control>, Belongs); _] = [
            (self.paint_layers.list.clone().upcast(), |page| page == Page::Tool(Tool::Paint)),
            (self.road_layers.list.clone().upcast(), |page| matches!(page, Page::Road | Page::Tool(Tool::Ramp))),
            (self.scatters.list.clone().upcast(), |page| page == Page::Tool(Tool::Scatter)),
        ];
        let mut flow = HFlowContainer::new_alloc();
        flow.add_theme_constant_override("h_separation", (12.0 * editor_scale()) as i32);
        settings.iter().for_each(|(control, _)| flow.add_child(control));
        self.bottom.add_child(&self.message);
        self.bottom.add_child(&flow);
        strips.iter().for_each(|(control, _)| self.bottom.add_child(control));
        self.parts = settings.into_iter().chain(strips).collect();
        self.tools.iter().for_each(|button| self.side.add_child(button));
    }
}

fn named<T: NewAlloc + Inherits<Node>>(name: &str) -> Gd<T> {
    let control = T::new_alloc();
    control.clone().upcast::<Node>().set_name(name);
    control
}

/// Like the other buttons it takes no focus, so that keys still go to the 3D view.
fn tool_button(tool: Tool, group: &Gd<ButtonGroup>) -> Gd<Button> {
    let theme = EditorInterface::singleton().get_editor_theme();
    let mut button = named::<Button>(&tool.name());
    button.set_button_icon(
        tool.icon(theme.map_or(Color::WHITE, |theme| theme.get_color("font_color", "Editor"))).as_ref(),
    );
    button.set_tooltip_text(&format!("{}\n{}", tool.name(), tool.hint()));
    button.set_theme_type_variation("FlatButton");
    button.set_toggle_mode(true);
    button.set_button_group(group);
    button.set_focus_mode(FocusMode::NONE);
    button
}

fn choice(name: &str, tooltip: &str, items: impl IntoIterator<Item = impl AsRef<str>>) -> Gd<OptionButton> {
    let mut choice = named::<OptionButton>(name);
    items.into_iter().for_each(|item| choice.add_item(item.as_ref()));
    choice.set_tooltip_text(tooltip);
    choice.set_focus_mode(FocusMode::NONE);
    choice
}

fn check_box(text: &str, tooltip: &str) -> Gd<CheckBox> {
    let mut check_box = CheckBox::new_alloc();
    check_box.set_text(text);
    check_box.set_tooltip_text(tooltip);
    check_box.set_focus_mode(FocusMode::NONE);
    check_box
}
