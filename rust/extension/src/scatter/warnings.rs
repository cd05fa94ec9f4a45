//! What the editor's scene dock warns of.

use godot::prelude::*;
use quadland_terrain::scatter::{Field, MOST_DRAWN, MOST_SOLID};

use super::CdlodScatter;

const NO_TERRAIN: &str = "A CdlodScatter grows only as a child of a CdlodTerrain.";
const NO_MESH: &str =
    "There is nothing to draw. Drag a model, such as a .glb, onto this node, or add a mesh to Meshes.";

#[godot_api(secondary)]
impl CdlodScatter {
    /// Returns the warnings that the editor shows beside the node: no terrain, no mesh, too many instances, or a seed that
    /// another scatter has.
    #[func]
    pub(super) fn get_warnings(&self) -> PackedStringArray {
        let Some(terrain) = self.terrain() else { return [NO_TERRAIN.into()].into() };
        let sources = self.sources();
        let mut warnings = Vec::from_iter(sources.pieces.is_empty().then(|| NO_MESH.to_owned()));
        if let Some(field) = self.field() {
            warnings.extend(cap_distances(&field, &mut sources.distances(self.distances.as_slice())));
            let most = field.radius_for(MOST_SOLID);
            if self.collision_shape.is_some() && self.collision_radius > most.into() {
                warnings.push(format!("At this density, instances are solid only within {most:.0} m of a target."));
            }
        }
        let siblings = terrain.get_children();
        let earlier = siblings.iter_shared().take_while(|node| node.instance_id() != self.base().instance_id());
        if let Some(twin) =
            earlier.filter_map(|node| node.try_cast::<Self>().ok()).find(|other| other.bind().seed == self.seed)
        {
            let name = twin.get_name();
            warnings.push(format!("{name} has the same seed, so the instances of both stand in the same places."));
        }
        warnings.iter().map(GString::from).collect()
    }
}

/// Ends the levels where they would hold too many instances. If it had to, it returns the warning.
pub fn cap_distances(field: &Field, distances: &mut Vec<f32>) -> Option<String> {
    let (asked, most) = (*distances.last()?, field.radius_for(MOST_DRAWN));
    let level = distances.iter().position(|&distance| distance >= most).filter(|_| asked > most)?;
    distances.truncate(level);
    distances.push(most);
    Some(format!(
        "A density of {} to {asked:.0} m is more than {MOST_DRAWN} instances, so they are drawn only to {most:.0} m. \
         Lower density or the last of distances.",
        field.rules.density
    ))
}
