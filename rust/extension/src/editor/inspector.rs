//! A map's size, extent and heights, at the top of the inspector.

use glam::{Affine3A, DVec2, IVec2, Vec3Swizzles};
use godot::classes::text_server::AutowrapMode;
use godot::classes::{EditorInspectorPlugin, IEditorInspectorPlugin, ILabel, Label};
use godot::prelude::*;
use quadland_terrain::{Placement, Snapshot, Version};

use super::scene;
use super::words::{grouped, length};
use crate::heightmap::CdlodHeightmap;
use crate::terrain::CdlodTerrain;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorInspectorPlugin)]
pub struct CdlodInspectorPlugin {
    base: Base<EditorInspectorPlugin>,
}

#[godot_api]
impl IEditorInspectorPlugin for CdlodInspectorPlugin {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        let is_map = |object: Gd<Object>| object.try_cast::<CdlodHeightmap>().is_ok();
        object.is_some_and(|object| object.try_cast::<CdlodTerrain>().map_or_else(is_map, |_| true))
    }

    fn parse_begin(&mut self, object: Option<Gd<Object>>) {
        let Some(subject) = object.map(|object| object.instance_id()) else { return };
        let mut facts = Gd::from_init_fn(|base| CdlodMapFacts { subject, shown: None, base });
        facts.set_autowrap_mode(AutowrapMode::WORD_SMART);
        facts.hide();
        self.base_mut().add_custom_control(&facts);
    }
}

/// It follows its subject, a terrain or a map, through edits and moves.
#[derive(GodotClass)]
#[class(tool, no_init, internal, base = Label)]
struct CdlodMapFacts {
    subject: InstanceId,
    shown: Option<(Version, Placement)>,
    base: Base<Label>,
}

#[godot_api]
impl ILabel for CdlodMapFacts {
    fn process(&mut self, _delta: f64) {
        let of_map = || {
            let map = Gd::<CdlodHeightmap>::try_from_instance_id(self.subject).ok()?.bind().map().snapshot();
            let placement = Placement { frame: map.frame(1.0, IVec2::ZERO), transform: Affine3A::IDENTITY };
            Some((map, placement))
        };
        let ground = Gd::try_from_instance_id(self.subject).map_or_else(|_| of_map(), |node| scene::ground_of(&node));
        let state = ground.as_ref().map(|(map, placement)| (map.version(), *placement));
        if std::mem::replace(&mut self.shown, state) != state {
            let mut label = self.base_mut();
            label.set_text(&ground.map(|(map, placement)| facts(&map, &placement)).unwrap_or_default());
            label.set_visible(state.is_some());
        }
    }
}

/// Lengths and heights are global.
fn facts(map: &Snapshot, placement: &Placement) -> String {
    let [columns, rows] = map.size().to_array().map(|samples| grouped(samples.into()));
    let extent = placement.frame.cells.as_vec2() * map.cell_size() * placement.node_scale().xz();
    let heights = map.height_range().map_or("none: it is all holes".to_owned(), |range| {
        let [one, other] = [range.min, range.max].map(|height| placement.position_of(DVec2::ZERO, height).y);
        // Of computed ground only bounds are known.
        let within = if map.nature().is_computed { "within " } else { "" };
        format!("{within}{} to {}", length(one.min(other)), length(one.max(other)))
    });
    format!("Size: {columns} × {rows} samples\nExtent: {} × {}\nHeights: {heights}", length(extent.x), length(extent.y))
}
