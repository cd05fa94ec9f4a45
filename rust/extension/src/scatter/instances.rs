//! Finding instances, and the edits to them.
//!
//! The ground may come from a script, so it is read while the node is not bound.

use std::sync::Arc;

use godot::prelude::*;
use quadland_terrain::scatter::{Edits, Field, Instance};

use super::CdlodScatter;
use crate::convert::{ToEngine, ToGlam, packed_from};
use crate::edited;
use crate::error::{Checked, attempt, check_within, require};

const MOST_REMEMBERED: usize = 1 << 16;

const NO_GROUND: &str = "there is no ground; the scatter's parent must be a CdlodTerrain that has a heightmap";

#[godot_api(secondary)]
impl CdlodScatter {
    /// Returns the ids of the instances whose origins are in `area`, in rising order, whether or not they are drawn. An id
    /// names the same instance on every machine and in every run. An area that may hold more than 4,000,000 is refused.
    #[func(gd_self)]
    fn get_instances(mut this: Gd<Self>, area: Aabb) -> PackedInt64Array {
        let instances = attempt("CdlodScatter.get_instances", || {
            require!(area.is_finite() && area.end().is_finite(), "area is {area}; it must be finite");
            let corners = [area.abs().position.glam(), area.abs().end().glam()];
            let Some(field) = this.bind().field() else { return Ok(Vec::new()) };
            let instances = field.instances_in(corners)?;
            this.bind_mut().last_found = (field.rules.seed, instances[..instances.len().min(MOST_REMEMBERED)].into());
            Ok(instances)
        });
        let instances = instances.unwrap_or_default();
        packed_from(instances.len(), instances.iter().map(|instance| instance.id as i64))
    }

    /// Returns whether the instance `id` stands now: it is not removed, and the rules and the ground allow it.
    #[func(gd_self)]
    fn has_instance(this: Gd<Self>, id: i64) -> bool {
        Self::find(&this, id).is_some()
    }

    /// Returns the global transform of the instance `id`. If there is none, that is an error, and every part is `NAN`.
    #[func(gd_self)]
    fn get_instance_transform(this: Gd<Self>, id: i64) -> Transform3D {
        let transform = attempt("CdlodScatter.get_instance_transform", || {
            let (field, instance) = Self::find(&this, id).ok_or_else(|| format!("id is {id}; no instance has it"))?;
            Ok(field.global_transform(&instance))
        });
        transform.unwrap_or(glam::Affine3A::NAN).engine()
    }

    /// Returns the id of the instance that physics has hit, or -1 if the hit was on something else. Pass the hit's `rid`
    /// and `shape`, in the physics frame that gave them. The hit's `collider` is this node.
    #[func]
    fn get_hit_instance(&self, body: Rid, shape: i64) -> i64 {
        self.bodies.instance_of(body, shape).map_or(-1, |id| id as i64)
    }

    /// Removes an instance for good. If none with this `id` stands, this returns `false` and is no error.
    #[func(gd_self)]
    fn remove_instance(this: Gd<Self>, id: i64) -> bool {
        let Some(instance) = Self::find(&this, id).map(|(_, instance)| instance) else { return false };
        attempt("CdlodScatter.remove_instance", || Ok(Self::edit(this, |edits| edits.remove(&instance))?)).is_some()
    }

    /// Adds an instance whatever the rules and the paint, and returns its id, which is below 2³². There must be ground
    /// under or over it, and it keeps its height above that ground. At most 1,000,000 may be added.
    #[func(gd_self)]
    fn add_instance(this: Gd<Self>, transform: Transform3D) -> i64 {
        let id = attempt("CdlodScatter.add_instance", || {
            let volume = transform.basis.determinant().abs();
            let is_sound = transform.is_finite() && (1e-12..=1e12).contains(&volume);
            require!(is_sound, "transform is {transform}; it must be finite, with a scale from 0.0001 to 10,000");
            let added = Self::field_of(&this)?.addition(transform.glam());
            let added =
                added.ok_or_else(|| format!("transform is at {}, where there is no ground", transform.origin))?;
            Ok(Self::edit(this, |edits| edits.add(added))?)
        });
        id.map_or(-1, |id| id as i64)
    }

    /// Paints the share of [member density] round `position`: an `amount` of 0 clears the ground, and 1 fills it. The brush
    /// fades over the outer half of its `radius`, or over 8 m if that is less. A `strength` below 1 goes only part of the way.
    /// Paint is kept every 0.5 m, and leaves added instances alone.
    #[func(gd_self)]
    pub fn paint(this: Gd<Self>, position: Vector3, radius: f32, amount: f32, #[opt(default = 1.0)] strength: f32) {
        attempt("CdlodScatter.paint", || {
            require!(position.is_finite(), "position is {position}; it must be finite");
            require!(radius > 0.0, "radius is {radius}; it must be above 0");
            check_within("amount", amount, 0.0..=1.0)?;
            check_within("strength", strength, 0.0..=1.0)?;
            let dab = Self::field_of(&this)?.dab(position.glam(), radius);
            Ok(Self::edit(this, |edits| edits.paint(dab, amount, strength))?)
        });
    }

    /// Returns all that was painted, added and removed, for a saved game. The scene saves it too. It is empty if nothing was.
    #[func]
    pub fn get_edits(&self) -> PackedByteArray {
        self.edits.to_bytes().into()
    }

    /// Puts the edits from [method get_edits] in place of the present ones. Bytes that are damaged are refused.
    #[func]
    fn apply_edits(&mut self, bytes: PackedByteArray) -> bool {
        self.read_edits(&bytes).inspect(|()| edited::note(self.base().instance_id())).is_some()
    }
}

impl CdlodScatter {
    pub(super) fn read_edits(&mut self, bytes: &PackedByteArray) -> Option<()> {
        let edits = attempt("CdlodScatter.apply_edits", || Ok(Edits::from_bytes(bytes.as_slice())?));
        edits.map(|edits| (self.edits, self.unread_edits) = (Arc::new(edits), PackedByteArray::new()))
    }

    fn field_of(this: &Gd<Self>) -> Checked<Field> {
        Ok(this.bind().field().ok_or(NO_GROUND)?)
    }

    fn find(this: &Gd<Self>, id: i64) -> Option<(Field, Instance)> {
        let field = this.bind().field()?;
        let (seed, known) = this.bind().last_found.clone();
        field
            .find(id.try_into().ok()?, if seed == field.rules.seed { &known } else { &[] })
            .map(|instance| (field, instance))
    }

    /// Drop every field first, or the edits are copied.
    fn edit<T>(mut this: Gd<Self>, change: impl FnOnce(&mut Edits) -> T) -> T {
        edited::note(this.instance_id());
        change(Arc::make_mut(&mut this.bind_mut().edits))
    }
}
