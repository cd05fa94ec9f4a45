//! What the editor's scene dock warns of.

use glam::{UVec2, Vec3Swizzles};
use godot::classes::ShaderMaterial;
use godot::prelude::*;
use quadland_cdlod::{Camera, Cdlod, CdlodConfig, Region};
use quadland_terrain::MOST_LAYERS;
use quadland_terrain::collision::radius_for;
use quadland_terrain::{Ground, Placement, Snapshot};

use super::drawing::can_draw_terrain;

/// Ground whose relief is a smaller share of its shorter side looks flat.
const FLAT_RELIEF: f32 = 0.01;

const NO_MAP: &str = "There is no heightmap. Drag a heightmap file from the FileSystem dock onto Heightmap. A picture \
    (such as PNG or EXR) is a texture at first: select it, choose \"Heightmap\" under Import As in the Import dock, and \
    press Reimport.";

const STAND_IN: &str = "The heightmap is blank, as it did not open or its source has another size; the log says which. \
    Its edits are kept. If you changed Refine or Crop in the Import dock, change it back and reopen the scene. To start \
    afresh, drag the file onto Heightmap again.";

const NOT_A_TERRAIN_SHADER: &str = "The default material is drawn, because this one has no shader that compiles and \
    includes cdlod.gdshaderinc. Start from shaders/terrain.gdshader in the addon's folder.";

/// What a terrain's warnings depend on.
pub struct Checks<'a> {
    pub ground: Option<(&'a Snapshot, Placement)>,
    pub is_stand_in: bool,
    pub config: CdlodConfig,
    pub viewer_count: usize,
    pub material: Option<&'a Gd<ShaderMaterial>>,
    pub layer_count: usize,
    /// `None` with collision off.
    pub collision_radius: Option<f32>,
}

impl Checks<'_> {
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = match &self.ground {
            None => vec![NO_MAP.into()],
            Some(_) if self.is_stand_in => vec![STAND_IN.into()],
            Some((map, placement)) => {
                let of_radius = self.collision_radius.and_then(|asked| radius_warning(map, placement, asked));
                flatness_warning(map, placement).into_iter().chain(of_radius).collect()
            }
        };
        let cells = self.ground.map_or(UVec2::ONE, |(_, placement)| placement.frame.cells);
        warnings.extend(adjusted_settings(self.config, Region::vast(cells)));
        if self.viewer_count > Camera::MAX_VIEWERS {
            warnings.push(format!("viewers has {} nodes. Only the first four count.", self.viewer_count));
        }
        if self.layer_count > MOST_LAYERS {
            warnings
                .push(format!("ground_layers has {} layers. Only the first {MOST_LAYERS} count.", self.layer_count));
        }
        if self.material.is_some_and(|material| !material.get_shader().as_ref().is_some_and(can_draw_terrain)) {
            warnings.push(NOT_A_TERRAIN_SHADER.into());
        }
        warnings
    }
}

fn flatness_warning(map: &Snapshot, placement: &Placement) -> Option<String> {
    let [least, greatest] = placement.local_box(map.range());
    let (relief, width) = ((greatest - least).y * placement.stretch(), (greatest - least).xz().min_element());
    // A world is wider than any view of it, and a map that was made level is there to be sculpted.
    let was_level = map.original_range().min == map.original_range().max;
    (relief < FLAT_RELIEF * width && map.fits_an_array() && !was_level).then(|| {
        format!(
            "The map will look flat: it rises {relief:.2} m over {width:.0} m. Raise height_scale, or set the \
             height range or the cell size in the Import dock."
        )
    })
}

fn radius_warning(map: &Snapshot, placement: &Placement, asked: f32) -> Option<String> {
    let used = radius_for(map, placement, asked).filter(|&used| used != asked)?;
    Some(format!(
        "collision_radius is {asked}, but this map is too large for that. It is solid within {used:.0} m of \
         the collision targets. Set collision_radius to choose the distance."
    ))
}

fn adjusted_settings(asked: CdlodConfig, region: Region) -> impl Iterator<Item = String> {
    let used = Cdlod::new(region, asked).config();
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
