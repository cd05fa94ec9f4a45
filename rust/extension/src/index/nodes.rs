//! Balls that follow nodes.

use glam::{Vec2, Vec3};
use godot::prelude::*;
use quadland_collide::{Id, Shape, Vector};

use super::class::{SpatialIndex2D, SpatialIndex3D};
use super::leader::Leader;
use super::space::low_bits;
use super::state::{Shared, State};
use crate::convert::ToGlam;
use crate::error::{Checked, require};

/// A kind of node that has a position.
trait Followed: Inherits<Node> {
    type Position: Vector;

    fn position(node: &Gd<Self>) -> Self::Position;
}

impl Followed for Node2D {
    type Position = Vec2;

    fn position(node: &Gd<Self>) -> Vec2 {
        node.get_global_position().glam()
    }
}

impl Followed for Node3D {
    type Position = Vec3;

    fn position(node: &Gd<Self>) -> Vec3 {
        if node.is_inside_tree() {
            return node.get_global_position().glam();
        }
        // The engine refuses a 3D node outside the scene tree, though it answers for a 2D one.
        let parent = |child: &Gd<Self>| child.get_parent()?.try_cast().ok().filter(|_| !child.is_set_as_top_level());
        let ancestors = std::iter::successors(parent(node), parent);
        ancestors.fold(node.get_position(), |position, ancestor| ancestor.get_transform() * position).glam()
    }
}

/// The global position of a node.
fn locate<N: Followed>(node: &Gd<N>) -> Checked<N::Position> {
    let plain = node.upcast_ref::<Node>();
    // On another thread the engine would print an error for each node, and answer zero.
    let is_readable = godot::init::is_main_thread() || !plain.is_inside_tree();
    require!(is_readable, "a node is in the scene tree, where only the main thread may read it");
    let position = N::position(node);
    require!(Shape::ball(position, 0.0).is_ok(), "node {} is at {position:?}; it must be finite", plain.get_name());
    Ok(position)
}

fn add<N: Followed>(shared: &Shared<N::Position>, node: Option<Gd<N>>, radius: f32, layers: u32) -> Checked<Id> {
    let node = node.ok_or("node is null; it must be a living node")?;
    let (shape, leader) = (Shape::ball(locate(&node)?, radius)?, Leader::of(&node.clone().upcast()));
    let mut state = shared.write();
    let id = state.index.add(shape, layers)?;
    state.replace_data(id, &node.to_variant());
    state.nodes.insert(id, leader);
    Ok(id)
}

/// Returns the data of the objects whose nodes were freed. Reading a position runs no script, so the lock is held.
fn sync<N: Followed>(state: &mut State<N::Position>) -> Checked<Vec<Variant>> {
    let (mut ids, mut centers, mut freed) = (Vec::new(), Vec::new(), Vec::new());
    for (&id, leader) in &mut state.nodes {
        let Ok(node) = Gd::<N>::try_from_instance_id(leader.node) else {
            freed.push(id);
            continue;
        };
        let plain = node.clone().upcast();
        if !leader.is_cut_off(&plain) {
            centers.push(locate(&node)?);
            ids.push(id);
            *leader = Leader::of(&plain);
        }
    }
    state.index.move_many(&ids, &centers)?;
    Ok(freed.into_iter().filter_map(|id| state.remove(id)).collect())
}

macro_rules! node_tracking {
    ($Index:ident, $Node:ident) => {
        #[godot_api(secondary)]
        impl $Index {
            /// Adds a ball at a node's global position and returns its id, or -1 for bad input. The node is the
            /// ball's data, and `sync_nodes` keeps the ball with it. The node's scale does not change the radius.
            #[func(gd_self)]
            fn add_node(this: Gd<Self>, node: Option<Gd<$Node>>, radius: f32, #[opt(default = 1)] layers: i64) -> i64 {
                Self::attempt("add_node", || add(Self::shared(&this), node, radius, low_bits(layers)))
                    .map_or(-1, i64::from)
            }

            /// Moves every ball from `add_node` to its node's global position, and removes those whose nodes have been
            /// freed. Call it on the main thread, once a frame, before the queries.
            ///
            /// The ball of a node that has been taken out of the scene tree stays where it was, until the node is back.
            #[func(gd_self)]
            fn sync_nodes(this: Gd<Self>) {
                Self::write(&this, "sync_nodes", sync::<$Node>);
            }
        }
    };
}

node_tracking!(SpatialIndex2D, Node2D);
node_tracking!(SpatialIndex3D, Node3D);
