//! Between global positions, samples, and latitudes and longitudes.

use glam::DVec2;
use godot::prelude::*;
use quadland_elevation::Location;
use quadland_terrain::Snapshot;

use super::queries::check_position;
use crate::convert::{ToEngine, ToGlam};
use crate::error::{Checked, attempt, require};
use crate::terrain::CdlodTerrain;
use crate::terrain::registry::{NO_MAP, PlacedMap};

const NOWHERE: Vector3 = Vector3::splat(f32::NAN);

#[godot_api(secondary)]
impl CdlodTerrain {
    /// Returns the column and row of the map's sample that is nearest to `position`. Any thread may call it.
    #[func(gd_self)]
    fn sample_at(this: Gd<Self>, position: Vector3) -> Vector2i {
        let sample = attempt("CdlodTerrain.sample_at", || {
            check_position(position)?;
            let ground = PlacedMap::of(&this).ok_or(NO_MAP)?;
            let placement = ground.placement(&ground.map.snapshot());
            Ok(placement.point_under(position.glam()).round().as_uvec2().min(placement.frame.cells))
        });
        sample.map_or(Vector2i::splat(-1), |sample| sample.as_ivec2().engine())
    }

    /// Returns the global position of one of the map's samples. Its y is `NAN` for a hole. Any thread may call it.
    #[func(gd_self)]
    fn sample_position(this: Gd<Self>, sample: Vector2i) -> Vector3 {
        let position = attempt("CdlodTerrain.sample_position", || {
            let ground = PlacedMap::of(&this).ok_or(NO_MAP)?;
            let (map, at) = (ground.map.snapshot(), sample.glam().as_uvec2());
            let size = map.size();
            require!(at.cmplt(size).all(), "sample is {sample}; it must lie in the map of {} x {}", size.x, size.y);
            Ok(ground.placement(&map).position_of(at.as_dvec2(), map.sample(at)))
        });
        position.map_or(NOWHERE, ToEngine::engine)
    }

    /// Returns the global position on the ground of a `latitude` and a `longitude`, in degrees. Its y is `NAN` off the
    /// map or over a hole. The map's file must have given its place. Any thread may call it.
    #[func(gd_self)]
    fn geo_to_position(this: Gd<Self>, latitude: f64, longitude: f64) -> Vector3 {
        let position = attempt("CdlodTerrain.geo_to_position", || {
            require!(latitude.abs() <= 90.0, "latitude is {latitude}; it must be from -90 to 90");
            require!(longitude.is_finite(), "longitude is {longitude}; it must be finite");
            let ground = PlacedMap::of(&this).ok_or(NO_MAP)?;
            let map = ground.map.snapshot();
            let placement = ground.placement(&map);
            Ok(location_of(&map)?.to_sample(DVec2::new(latitude, longitude)).map(|point| {
                // A sample stands for the half cell round it, so rounded degrees of the map's own rim are on the map.
                let inside = point.clamp(DVec2::ZERO, placement.frame.cells.as_dvec2());
                let surface = placement.surface(&map).filter(|_| (inside - point).abs().max_element() <= 0.5);
                let height = surface.and_then(|surface| surface.height_at(placement.position_of(inside, 0.0)));
                placement.position_of(point, 0.0).with_y(height.unwrap_or(f32::NAN))
            }))
        });
        position.flatten().map_or(NOWHERE, ToEngine::engine)
    }

    /// Returns the latitude and then the longitude of `position`, in degrees, or nothing for a place that is not on the
    /// globe. The map's file must have given its place. Any thread may call it.
    #[func(gd_self)]
    fn position_to_geo(this: Gd<Self>, position: Vector3) -> PackedFloat64Array {
        let degrees = attempt("CdlodTerrain.position_to_geo", || {
            check_position(position)?;
            let ground = PlacedMap::of(&this).ok_or(NO_MAP)?;
            let map = ground.map.snapshot();
            Ok(location_of(&map)?.to_geo(ground.placement(&map).point_under(position.glam())))
        });
        degrees.flatten().map(|degrees| degrees.to_array().into()).unwrap_or_default()
    }
}

fn location_of(map: &Snapshot) -> Checked<&Location> {
    Ok(map
        .location()
        .ok_or("the map has no place on the globe; it needs a file with coordinates, such as a GeoTIFF")?)
}
