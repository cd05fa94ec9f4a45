//! The tools, and how each presents itself.

use godot::classes::{Image, ImageTexture, Os};
use godot::prelude::*;

use crate::editor::widgets::editor_scale;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// No brush: clicks go to the editor.
    Select,
    Raise,
    Lower,
    Flatten,
    Smooth,
    Ramp,
    Stamp,
    Hole,
    Paint,
    Tint,
    Scatter,
}

impl Tool {
    pub const ALL: [Self; 11] = {
        use Tool::*;
        [Select, Raise, Lower, Flatten, Smooth, Ramp, Stamp, Hole, Paint, Tint, Scatter]
    };

    pub fn name(self) -> String {
        format!("{self:?}")
    }

    /// One line on its use.
    pub fn hint(self) -> String {
        let hint = match self {
            Self::Select => "Choose a tool on the left. Shift smooths, Ctrl inverts, [ and ] resize, Esc puts it down.",
            Self::Raise => "Drag or hold to raise. Ctrl lowers.",
            Self::Lower => "Drag or hold to lower. Ctrl raises.",
            Self::Flatten => "Levels to the height where you press. Ctrl+click fixes a height.",
            Self::Smooth => "Drag or hold to smooth. Shift does so with any tool.",
            Self::Ramp => "Drag from one end to the other.",
            Self::Stamp => "Click to stamp. Ctrl turns the shape upside down.",
            Self::Hole => "Drag to open a hole. Ctrl closes it.",
            Self::Paint => "Drag to paint. Ctrl brings the automatic layers back.",
            Self::Tint => "Drag to tint. Ctrl takes the tint off.",
            Self::Scatter => "Drag to add. Ctrl erases.",
        };
        if Os::singleton().has_feature("macos") { hint.replace("Ctrl", "Cmd") } else { hint.to_owned() }
    }

    /// The strength that it starts with, from 0 to 1, if it has one.
    pub fn usual_strength(self) -> Option<f32> {
        match self {
            Self::Select | Self::Ramp | Self::Hole => None,
            Self::Raise | Self::Lower | Self::Smooth | Self::Stamp | Self::Scatter => Some(0.5),
            Self::Flatten | Self::Paint => Some(1.0),
            Self::Tint => Some(0.25),
        }
    }

    /// Whether the brush's shape counts.
    pub fn has_profile(self) -> bool {
        !matches!(self, Self::Select | Self::Ramp | Self::Stamp | Self::Hole | Self::Scatter)
    }

    /// Drawn at the editor's scale, in the colour of its text.
    pub fn icon(self, color: Color) -> Option<Gd<ImageTexture>> {
        let path = match self {
            Self::Select => "M6 3v13l3.5-3 2 4.5 2-1-2-4.3H16z",
            Self::Raise => "M2 17c4 0 5-5 8-5s4 5 8 5M10 9V2.5M7 5.5l3-3 3 3",
            Self::Lower => "M2 12c4 0 5 5 8 5s4-5 8-5M10 3v8M7 8l3 3 3-3",
            Self::Flatten => "m2 17 3-6h10l3 6M7 3v5m6-5v5M5 6l2 2 2-2m2 0 2 2 2-2",
            Self::Smooth => "m2 8 3-4 3 4 4-5 3 5 3-3M2 15c5-5 10 3 16-1",
            Self::Ramp => "M2 16h16V5h-4z",
            Self::Stamp => "M4 14v-3h4l-.5-4a3 3 0 1 1 5 0l-.5 4h4v3zm0 3.5h12",
            Self::Hole => "m1.5 17 5-12 3.5 3 3-4 5.5 13H13v-2a3 3 0 0 0-6 0v2z",
            Self::Paint => "M17 3 9 9l2 2zM9 11c-4-1-3 4-6 5 4 2 8-1 6-5",
            Self::Tint => "M10 2.5C8 6 5 9 5 12.5a5 5 0 0 0 10 0C15 9 12 6 10 2.5M7.5 12.5c0 1 1 2.5 2 2.5",
            Self::Scatter => "M10 2 6 8h2l-4 6h12l-4-6h2zm0 12v4",
        };
        let picture = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><path d="{path}" fill="none"
            stroke="#{}" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round"/></svg>"##,
            color.to_html_without_alpha()
        );
        let mut image = Image::new_gd();
        image.load_svg_from_string_ex(&picture).scale(editor_scale()).done();
        ImageTexture::create_from_image(&image)
    }
}
