//! Reading the ground may run a generator's script, which may call any node. So no node stays bound meanwhile.

use godot::obj::WithBaseField;

/// A node whose parts read the ground.
pub trait Lender: WithBaseField {
    /// How often it has left a world.
    fn exits(&self) -> u32;

    /// Does work that may run a script, which may then call this node.
    fn unbound<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let _unbound = self.base_mut();
        work()
    }

    /// Works on a part while the node is not bound. A script that calls meanwhile finds an empty part in its place.
    fn lend<P: Default, R>(&mut self, part: fn(&mut Self) -> &mut P, work: impl FnOnce(&mut P) -> R) -> R {
        let (exits, mut lent) = (self.exits(), std::mem::take(part(self)));
        let result = self.unbound(|| work(&mut lent));
        // If the node has left its world, only the empty part has heard of it.
        if self.exits() == exits {
            *part(self) = lent;
        }
        result
    }
}
