//! Shaping and painting the ground.

use glam::Vec3Swizzles;
use godot::prelude::*;
use quadland_terrain::edit::{Action, Dab, Profile, Road, Stamp, StampMode};
use quadland_terrain::{Error, MOST_LAYERS, Patch, Placement, Snapshot};

use super::queries::{check_points, check_position};
use crate::convert::ToGlam;
use crate::error::{Checked, attempt, check_within, require};
use crate::heightmap::CdlodHeightmap;
use crate::terrain::CdlodTerrain;
use crate::terrain::registry::{NO_MAP, PlacedMap};

#[godot_api(secondary)]
impl CdlodTerrain {
    /// Raises the ground by `amount` at `position`, fading smoothly to nothing `radius` away, measured level. A negative
    /// amount digs. Both are in global units, and holes stay holes. A radius under one cell gives a warning, once
    /// for each map.
    ///
    /// Like every brush, it may be called from any thread, and edits [member heightmap], so it reaches every terrain that
    /// uses the map. Queries see it at once, and drawing and collision at their next frame.
    #[func(gd_self)]
    fn sculpt(this: Gd<Self>, position: Vector3, radius: f32, amount: f32) {
        Self::soft_dab(this, "CdlodTerrain.sculpt", position, radius, || {
            require!(amount.is_finite(), "amount is {amount}; it must be finite");
            Ok(Action::Raise(amount))
        });
    }

    /// Moves the ground within `radius` of `position` towards the height `position.y`. At a `strength` of 1, the most, the
    /// inner half of the radius is exactly level.
    #[func(gd_self)]
    fn flatten(this: Gd<Self>, position: Vector3, radius: f32, #[opt(default = 1.0)] strength: f32) {
        Self::soft_dab(this, "CdlodTerrain.flatten", position, radius, || {
            Ok(Action::Flatten { strength: checked_strength(strength)? })
        });
    }

    /// Evens out the bumps within `radius` of `position`, and keeps slopes. A wider brush evens out wider bumps. `strength` is
    /// from 0 to 1.
    #[func(gd_self)]
    fn smooth(this: Gd<Self>, position: Vector3, radius: f32, #[opt(default = 1.0)] strength: f32) {
        Self::soft_dab(this, "CdlodTerrain.smooth", position, radius, || {
            Ok(Action::Smooth(checked_strength(strength)?))
        });
    }

    /// Makes a hole of every sample within `radius` of `position`. With `open` false, it brings back the heights that those
    /// samples had. A hole that never had any stays.
    #[func(gd_self)]
    fn set_hole(this: Gd<Self>, position: Vector3, radius: f32, #[opt(default = true)] open: bool) {
        Self::soft_dab(this, "CdlodTerrain.set_hole", position, radius, || Ok(Action::Hole(open)));
    }

    /// Paints the `layer` with this number over the automatic ones, within `radius` of `position`. A layer of -1 brings those
    /// back. At a `strength` of 1, the most, the inner half of the radius is covered.
    #[func(gd_self)]
    fn paint(this: Gd<Self>, position: Vector3, radius: f32, layer: i64, #[opt(default = 1.0)] strength: f32) {
        Self::soft_dab(this, "CdlodTerrain.paint", position, radius, || {
            Ok(Action::Paint { layer: layer_number(layer)?, strength: checked_strength(strength)? })
        });
    }

    /// Moves the tint within `radius` of `position` towards `color`, by a `strength` from 0 to 1. The tint multiplies the
    /// layers' colour, so white takes it away. Alpha is ignored, and channels are clamped to 0 to 1.
    #[func(gd_self)]
    fn tint(this: Gd<Self>, position: Vector3, radius: f32, color: Color, #[opt(default = 1.0)] strength: f32) {
        Self::soft_dab(this, "CdlodTerrain.tint", position, radius, || {
            let channels = [color.r, color.g, color.b];
            require!(channels.iter().all(|level| level.is_finite()), "color is {color}; it must be finite");
            Ok(Action::Tint {
                color: channels.map(|level| (level * 255.0).round() as u8),
                strength: checked_strength(strength)?,
            })
        });
    }

    /// Carves a road, a river bed or a ramp along the global `points`. Its bed is `width` wide, level across, and at the
    /// points' heights. Each bank takes `falloff` more to meet the old ground. A `layer` other than -1 is painted on the bed.
    #[func(gd_self)]
    pub fn carve_path(
        this: Gd<Self>,
        points: PackedVector3Array,
        width: f32,
        falloff: f32,
        #[opt(default = -1)] layer: i64,
    ) {
        let edited = attempt("CdlodTerrain.carve_path", || {
            require!(points.len() >= 2, "points has {}; a path needs at least 2", points.len());
            check_points("points", points.as_slice())?;
            let points: Vec<_> = points.as_slice().iter().map(|point| point.glam()).collect();
            require!(width > 0.0 && width.is_finite(), "width is {width}; it must be positive and finite");
            require!(falloff >= 0.0 && falloff.is_finite(), "falloff is {falloff}; it must be finite, and 0 or more");
            let road = Road { points: &points, width, falloff, layer: layer_number(layer)? };
            Ok(edit(&this, |map, placement| road.patch(map, placement))?)
        });
        edited.flatten().into_iter().for_each(CdlodHeightmap::announce_edit);
    }

    /// Presses the map `shape` into the ground. It lies where a terrain with the global `transform` would put it, and fades
    /// over the outer tenth on each side. Its holes leave the ground alone. See [constant STAMP_ADD] for the `mode`.
    #[func(gd_self)]
    pub fn stamp(
        this: Gd<Self>,
        shape: Option<Gd<CdlodHeightmap>>,
        transform: Transform3D,
        #[opt(default = 0)] mode: i64,
    ) {
        let edited = attempt("CdlodTerrain.stamp", || {
            let shape = shape.as_ref().ok_or("shape is null")?.bind().map().clone();
            require!(transform.is_finite(), "transform is {transform}; it must be finite");
            let mode = match mode {
                Self::STAMP_ADD => StampMode::Add,
                Self::STAMP_MAX => StampMode::Max,
                Self::STAMP_MIN => StampMode::Min,
                Self::STAMP_REPLACE => StampMode::Replace,
                _ => return Err(format_args!("mode is {mode}; it must be a STAMP constant, from 0 to 3").into()),
            };
            let stamp = Stamp { shape: &shape.snapshot(), transform: transform.glam(), mode };
            Ok(edit(&this, |map, placement| stamp.patch(map, placement))?)
        });
        edited.flatten().into_iter().for_each(CdlodHeightmap::announce_edit);
    }
}

impl CdlodTerrain {
    /// One touch of a brush. `method` names the caller in an error or a warning.
    pub fn dab(this: Gd<Self>, method: &str, dab: Dab, action: Action) {
        let Dab { radius, .. } = dab;
        let edited = attempt(method, || {
            require!(radius > 0.0 && radius.is_finite(), "radius is {radius}; it must be positive and finite");
            let edited = edit(&this, |map, placement| dab.patch(action, map, placement));
            Ok(edited.map_err(|cause| match (&cause, action) {
                (Error::Area(..) | Error::Strip(..), _) => format!("radius is {radius}, so {cause}"),
                (Error::Height(_), Action::Raise(amount)) => format!("amount is {amount:e}, and then {cause}"),
                _ => cause.to_string(),
            })?)
        });
        if let Some(edited) = edited {
            warn_if_small(&this, method, radius);
            edited.into_iter().for_each(CdlodHeightmap::announce_edit);
        }
    }

    fn soft_dab(
        this: Gd<Self>,
        method: &str,
        position: Vector3,
        radius: f32,
        action: impl FnOnce() -> Checked<Action>,
    ) {
        if let Some(action) = attempt(method, || check_position(position).and_then(|()| action())) {
            Self::dab(this, method, Dab { centre: position.glam(), radius, profile: Profile::Soft }, action);
        }
    }
}

/// Returns the terrain's map if the patch changed it.
fn edit(
    terrain: &Gd<CdlodTerrain>,
    patch: impl Fn(&Snapshot, &Placement) -> Result<Patch, Error>,
) -> Result<Option<Gd<CdlodHeightmap>>, Error> {
    let (ground, resource) = PlacedMap::and_map_of(terrain).ok_or_else(|| Error::Other(NO_MAP.into()))?;
    Ok(ground.map.edit(|map| patch(map, &ground.placement(map)))?.map(|_| resource))
}

fn warn_if_small(terrain: &Gd<CdlodTerrain>, method: &str, radius: f32) {
    let Some((ground, resource)) = PlacedMap::and_map_of(terrain) else { return };
    let placement = ground.placement(&ground.map.snapshot());
    let cell_width = (placement.node_scale().xz() * placement.frame.cell_size).max_element();
    if radius < cell_width && resource.bind().is_first_warning("small brush") {
        godot_warn!(
            "{method}: radius is {radius}, under one cell of {cell_width}, so it changes few samples or none. For finer \
             cells, use heightmap.refined()."
        );
    }
}

fn checked_strength(strength: f32) -> Checked<f32> {
    require!((0.0..=1.0).contains(&strength), "strength is {strength}; it must be from 0 to 1");
    Ok(strength)
}

fn layer_number(layer: i64) -> Checked<Option<u8>> {
    check_within("layer", layer, -1..=MOST_LAYERS as i64 - 1)?;
    Ok(u8::try_from(layer).ok())
}
