//! What the editor's scene dock warns of.

use glam::{UVec2, Vec3Swizzles};
use godot::prelude::*;
use quadland_cdlod::{Camera, Cdlod, Region};

use super::CdlodTerrain;
use super::drawing::can_draw_terrain;
use crate::ffi::by_name;

/// Ground whose relief is a smaller share of its shorter side looks flat.
const FLAT_RELIEF: f32 = 0.01;

const NO_MAP: &str = "There is no heightmap. Drag a heightmap file from the FileSystem dock onto Heightmap. A picture \
    (such as PNG or EXR) is a texture at first: select it, choose \"Heightmap\" under Import As in the Import dock, and \
    press Reimport.";

const NOT_A_TERRAIN_SHADER: &str = "The default material is drawn, because this one has no shader that compiles and \
    includes cdlod.gdshaderinc. Start from shaders/terrain.gdshader in the addon's folder.";

#[godot_api(secondary)]
impl CdlodTerrain {
    /// Returns the warnings that the editor shows beside the node: no map, a map that will look flat, settings that had to
    /// be adjusted, too many viewers, or a material that cannot draw terrain.
    #[func]
    pub(super) fn get_warnings(&self) -> PackedStringArray {
        let mut warnings = Vec::from_iter(self.map_warning());
        warnings.extend(self.adjusted_settings());
        if self.viewers.len() > Camera::MAX_VIEWERS {
            warnings.push(format!("viewers has {} nodes. Only the first four count.", self.viewers.len()));
        }
        if self.material.as_ref().is_some_and(|material| !material.get_shader().as_ref().is_some_and(can_draw_terrain))
        {
            warnings.push(NOT_A_TERRAIN_SHADER.into());
        }
        warnings.iter().map(GString::from).collect()
    }
}

impl CdlodTerrain {
    /// Has the editor ask again. That is deferred, as only the main thread may do it, and it runs the node's script.
    pub(super) fn refresh_warnings(&self) {
        if godot::init::is_editor_hint() {
            self.to_gd().call_deferred(by_name("Node.update_configuration_warnings"), &[]);
        }
    }

    fn map_warning(&self) -> Option<String> {
        let Some(field) = &self.field else { return Some(NO_MAP.into()) };
        let field = field.read();
        let placement = self.placement(&field);
        let size = placement.bounds().size;
        let (relief, width) = (size.y * placement.stretch(), placement.origin().xz().abs().min_element() * 2.0);
        (relief < FLAT_RELIEF * width).then(|| {
            format!(
                "The map will look flat: it rises {relief:.2} m over {width:.0} m. Raise height_scale, or set the \
                 height range or the cell size in the Import dock."
            )
        })
    }

    fn adjusted_settings(&self) -> impl Iterator<Item = String> {
        let region = self.field.as_ref().map_or(Region::new(UVec2::ONE), |field| Region::of(&field.read()));
        let (asked, used) = (self.config(), Cdlod::new(region, self.config()).config());
        let range_reason = if used.detail_range > asked.detail_range {
            "any less would open cracks with this patch_size and morph_ratio"
        } else {
            "any more would select too many patches"
        };
        let settings = [
            ("patch_size", asked.patch_size as f32, used.patch_size as f32, "it must be a power of two, from 2"),
            ("detail_range", asked.detail_range, used.detail_range, range_reason),
            ("morph_ratio", asked.morph_ratio, used.morph_ratio, "the morph must start and end inside a level's band"),
        ];
        settings.into_iter().filter(|(_, asked, used, _)| asked != used).map(|(name, asked, used, reason)| {
            let change = if used > asked { "raised" } else { "lowered" };
            format!("{name} is {change} from {asked} to {}: {reason}.", (used * 100.0).round() / 100.0)
        })
    }
}
