//! A number that is set by a slider, or typed.

use godot::classes::control::{FocusMode, SizeFlags};
use godot::classes::{Control, HBoxContainer, HSlider, SpinBox};
use godot::prelude::*;

use crate::editor::widgets::{editor_scale, label, row};

const SLIDER_WIDTH: f32 = 100.0;

pub struct Dial {
    row: Gd<HBoxContainer>,
    /// The field shares its value and its range.
    slider: Gd<HSlider>,
}

impl Dial {
    pub fn new(name: &str, unit: &str, [least, most]: [f64; 2], value: f64) -> Self {
        let (mut slider, mut field) = (HSlider::new_alloc(), SpinBox::new_alloc());
        slider.share(&field);
        slider.set_name(name);
        slider.set_max(most);
        slider.set_min(least);
        slider.set_value(value);
        slider.set_focus_mode(FocusMode::NONE);
        slider.set_v_size_flags(SizeFlags::SHRINK_CENTER);
        slider.set_custom_minimum_size(Vector2::RIGHT * SLIDER_WIDTH * editor_scale());
        field.set_suffix(unit);
        field.set_select_all_on_focus(true);
        if let Some(mut text) = field.get_line_edit() {
            text.add_theme_constant_override("minimum_character_width", 5);
        }
        let mut row = row(&[label(name).upcast(), slider.clone().upcast(), field.upcast()]);
        row.set_h_size_flags(SizeFlags::FILL);
        Self { row, slider }
    }

    /// A length, which is as easily set when it is small as when it is large.
    pub fn of_metres(name: &str, range: [f64; 2], value: f64) -> Self {
        let mut dial = Self::new(name, "m", range, value);
        dial.slider.set_exp_ratio(true);
        dial.set_range(range);
        dial.set_value(value);
        dial
    }

    pub fn row(&self) -> Gd<Control> {
        self.row.clone().upcast()
    }

    pub fn value(&self) -> f64 {
        self.slider.get_value()
    }

    pub fn set_value(&mut self, value: f64) {
        self.slider.set_value(value);
    }

    /// Values become round numbers, a tenth of the least apart or less.
    pub fn set_range(&mut self, [least, most]: [f64; 2]) {
        let step = 10f64.powf(least.log10().floor() - 1.0);
        self.slider.set_step(step);
        self.slider.set_min((least / step).round() * step);
        self.slider.set_max((most / step).round() * step);
    }
}
