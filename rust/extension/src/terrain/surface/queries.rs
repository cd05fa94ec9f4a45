//! Heights, normals and rays.

use godot::prelude::*;
use quadland_cdlod::Surface;
use quadland_terrain::Snapshot;

use crate::convert::{ToEngine, ToGlam, packed};
use crate::error::{Checked, attempt, require};
use crate::hits::{BatchHit, Hit, RayBatch3D, RayHit3D};
use crate::terrain::CdlodTerrain;
use crate::terrain::registry::ask;

#[godot_api(secondary)]
impl CdlodTerrain {
    /// Returns the global height of the ground over or under `position`, on the full-detail triangles. It is `NAN` off
    /// the map, over a hole, or with no map. Any thread may call it.
    #[func(gd_self)]
    fn get_height(this: Gd<Self>, position: Vector3) -> f32 {
        let height = attempt("CdlodTerrain.get_height", || {
            check_position(position)?;
            Ok(ask(&this, |surface| surface.height_at(position.glam())).flatten())
        });
        height.flatten().unwrap_or(f32::NAN)
    }

    /// Returns the global unit normal of the full-detail triangle over or under `position`. It is `NAN` in every
    /// component off the map, over a hole, or with no map. Any thread may call it.
    #[func(gd_self)]
    fn get_normal(this: Gd<Self>, position: Vector3) -> Vector3 {
        let normal = attempt("CdlodTerrain.get_normal", || {
            check_position(position)?;
            Ok(ask(&this, |surface| surface.normal_at(position.glam())).flatten())
        });
        normal.flatten().map_or(Vector3::splat(f32::NAN), ToEngine::engine)
    }

    /// Returns [method get_height] for each of `positions`, at a small part of the cost of a call for each.
    #[func(gd_self)]
    fn get_heights(this: Gd<Self>, positions: PackedVector3Array) -> PackedFloat32Array {
        let heights = attempt("CdlodTerrain.get_heights", || {
            let positions = positions.as_slice();
            check_points("positions", positions)?;
            Ok(packed(positions.len(), |slots| {
                slots.fill(f32::NAN);
                ask(&this, |surface| surface.heights_at(positions.iter().map(|position| position.glam()), slots));
            }))
        });
        heights.unwrap_or_default()
    }

    /// Returns where the ray first meets the full-detail triangles, from above or below, or `null` if it does not within
    /// `max_distance`. `direction` need not be unit. It uses no physics, and any thread may call it. On a generated map it
    /// reaches at most 65,536 cells.
    ///
    /// The hit's `id` is -1, its `data` is this terrain, its `exit_distance` is `INF`, and its `normal` points out of the
    /// ground.
    #[func(gd_self)]
    fn raycast(
        this: Gd<Self>,
        origin: Vector3,
        direction: Vector3,
        #[opt(default = f64::INFINITY)] max_distance: f64,
    ) -> Option<Gd<RayHit3D>> {
        let hit = attempt("CdlodTerrain.raycast", || {
            require!(origin.is_finite(), "origin is {origin}; it must be finite");
            require!(
                direction.is_finite() && direction != Vector3::ZERO,
                "direction is {direction}; it must be finite and not zero"
            );
            require!(max_distance >= 0.0, "max_distance is {max_distance}; it must be 0 or more");
            Ok(ask(&this, |surface| surface.raycast(origin.glam(), direction.glam(), max_distance as f32)).flatten())
        })??;
        Some(RayHit3D::create(Hit {
            id: -1,
            data: this.to_variant(),
            distance: hit.distance,
            exit_distance: f64::INFINITY,
            position: hit.position.engine(),
            normal: hit.normal.engine(),
        }))
    }

    /// Casts the segment from each point of `from` to the same point of `to`, as [method raycast] would, and returns the
    /// hits of those that meet the ground. A segment of no length meets nothing. A thousand segments or more are
    /// shared out among the processor's cores.
    #[func(gd_self)]
    fn raycast_many(this: Gd<Self>, from: PackedVector3Array, to: PackedVector3Array) -> Option<Gd<RayBatch3D>> {
        attempt("CdlodTerrain.raycast_many", || {
            let (from, to) = (from.as_slice(), to.as_slice());
            require!(
                from.len() == to.len(),
                "from has {} points and to has {}; they must pair up",
                from.len(),
                to.len()
            );
            check_points("from", from)?;
            check_points("to", to)?;
            Ok(RayBatch3D::pack(&ask(&this, |surface| cast_segments(surface, from, to)).unwrap_or_default()))
        })
    }
}

fn cast_segments(surface: &Surface<Snapshot>, from: &[Vector3], to: &[Vector3]) -> Vec<BatchHit<Vector3>> {
    let hits = surface.segment_casts(from.len(), |ray| [from[ray].glam(), to[ray].glam()]);
    let hits = hits.into_iter().enumerate().filter_map(|(ray, hit)| {
        let hit = hit?;
        let (position, normal) = (hit.position.engine(), hit.normal.engine());
        Some(BatchHit { ray, id: -1, distance: hit.distance as f32, position, normal })
    });
    hits.collect()
}

#[inline]
pub(super) fn check_position(position: Vector3) -> Checked<()> {
    require!(position.is_finite(), "position is {position}; it must be finite");
    Ok(())
}

pub(super) fn check_points(name: &str, points: &[Vector3]) -> Checked<()> {
    match points.iter().position(|point| !point.is_finite()) {
        Some(index) => Err(format!("{name}[{index}] is {}; it must be finite", points[index]).into()),
        None => Ok(()),
    }
}
