//! The controls in which the user says what to join, and how.

use glam::Vec2;
use godot::classes::control::SizeFlags;
use godot::classes::item_list::SelectMode;
use godot::classes::{Button, CheckBox, GridContainer, ItemList, SpinBox, VBoxContainer};
use godot::prelude::*;
use quadland_elevation::Options;

use super::widgets::{button, editor_scale, label, row};

const FILE_LIST_SIZE: Vector2 = Vector2::new(560.0, 180.0);
const MOST_METRES: f64 = 1e6;

pub struct JoinForm {
    pub root: Gd<VBoxContainer>,
    pub add_button: Gd<Button>,
    pub remove_button: Gd<Button>,
    files: Gd<ItemList>,
    fills_gaps: Gd<CheckBox>,
    gap_height: Gd<SpinBox>,
    precision: Gd<SpinBox>,
    height_range: [Gd<SpinBox>; 2],
    cell_size: Gd<SpinBox>,
}

impl JoinForm {
    pub fn new() -> Self {
        let [black, white] = Options::default().height_range.to_array().map(f64::from);
        let mut form = Self {
            root: VBoxContainer::new_alloc(),
            add_button: button("Add Files..."),
            remove_button: button("Remove"),
            files: ItemList::new_alloc(),
            fills_gaps: CheckBox::new_alloc(),
            gap_height: metres("GapHeight", -MOST_METRES, 0.0),
            precision: metres("Precision", 0.0, 0.0),
            height_range: [metres("Black", -MOST_METRES, black), metres("White", -MOST_METRES, white)],
            cell_size: metres("CellSize", 0.0, 0.0),
        };
        form.files.set_select_mode(SelectMode::MULTI);
        form.files.set_theme_type_variation("ItemListSecondary");
        form.files.set_custom_minimum_size(FILE_LIST_SIZE * editor_scale());
        form.files.set_v_size_flags(SizeFlags::EXPAND_FILL);
        form.fills_gaps.set_text("Fill at");
        form.gap_height.set_editable(false);
        form.fills_gaps.connect("toggled", &form.gap_height.callable("set_editable"));

        let mut heading = label("Tiles to join. Where they overlap, the later wins.");
        heading.set_h_size_flags(SizeFlags::EXPAND_FILL);
        let heading = row(&[heading.upcast(), form.add_button.clone().upcast(), form.remove_button.clone().upcast()]);
        let settings = form.settings();
        form.root.add_child(&heading);
        form.root.add_child(&form.files);
        form.root.add_child(&settings);
        form
    }

    /// Adds those that are not listed yet.
    pub fn add_files(&mut self, paths: &[GString]) {
        let listed = self.paths();
        for path in paths.iter().filter(|path| !listed.contains(&path.to_string())) {
            self.files.add_item(path);
        }
    }

    pub fn remove_selected_files(&mut self) {
        for &index in self.files.get_selected_items().as_slice().iter().rev() {
            self.files.remove_item(index);
        }
    }

    pub fn paths(&self) -> Vec<String> {
        (0..self.files.get_item_count()).map(|index| self.files.get_item_text(index).to_string()).collect()
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        if self.fills_gaps.is_pressed() {
            options.gap_height = value_of(&self.gap_height);
        }
        options.height_range = self.height_range.each_ref().map(value_of).into();
        options.cell_size = Some(value_of(&self.cell_size)).filter(|&size| size > 0.0).map(Vec2::splat);
        options
    }

    pub fn precision(&self) -> f32 {
        value_of(&self.precision)
    }

    fn settings(&self) -> Gd<GridContainer> {
        let field = |field: &Gd<SpinBox>| field.clone().upcast();
        let rows = [
            ("Gaps", row(&[self.fills_gaps.clone().upcast(), field(&self.gap_height)]), "Unfilled, they are holes."),
            ("Precision", row(&[field(&self.precision)]), "0 is exact. More makes a smaller file."),
            ("Height Range", row(&self.height_range.each_ref().map(field)), "Black and white in pictures and RAW."),
            ("Cell Size", row(&[field(&self.cell_size)]), "0 takes the files' own."),
        ];
        let mut grid = GridContainer::new_alloc();
        grid.set_columns(3);
        for (name, fields, hint) in rows {
            let mut hint = label(hint);
            hint.set_modulate(Color::WHITE.with_alpha(0.6));
            grid.add_child(&label(name));
            grid.add_child(&fields);
            grid.add_child(&hint);
        }
        grid
    }
}

fn metres(name: &str, least: f64, value: f64) -> Gd<SpinBox> {
    let mut field = SpinBox::new_alloc();
    field.set_name(name);
    field.set_min(least);
    field.set_max(MOST_METRES);
    field.set_step(0.001);
    field.set_value(value);
    field.set_suffix("m");
    field.set_h_size_flags(SizeFlags::EXPAND_FILL);
    field
}

fn value_of(field: &Gd<SpinBox>) -> f32 {
    field.get_value() as f32
}
