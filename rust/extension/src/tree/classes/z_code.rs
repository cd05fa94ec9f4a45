//! `ZLocationalCode`.

use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use godot::prelude::*;
use quadland_tree::ZCell;

/// Names one cell of a `ZQuadTree` or `ZOcTree`.
///
/// It knows neither its tree nor its dimension. Each method of a tree makes new codes, so compare their two integers:
/// `==` compares only their identity.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct ZLocationalCode {
    /// The cell's place on the Z curve of its depth: the bits of its coordinates, interleaved, with x's the lowest.
    #[var(get, set, usage_flags = [DEFAULT])]
    morton_code: PhantomVar<i64>,

    /// The number of splits between the root and the cell.
    #[var(get, set, usage_flags = [DEFAULT])]
    depth: PhantomVar<i64>,

    /// The two properties. They guard themselves, as `&mut self` would fail while another thread reads them.
    numbers: [AtomicI64; 2],
}

#[godot_api]
impl ZLocationalCode {
    /// A new code. A tree checks it when it is used.
    // gdext drops one underscore, and scripts know the arguments with one.
    #[func]
    fn create(__morton_code: i64, __depth: i64) -> Gd<Self> {
        let numbers = [__morton_code, __depth].map(AtomicI64::new);
        Gd::from_object(Self { morton_code: PhantomVar::default(), depth: PhantomVar::default(), numbers })
    }

    /// The cell's place on the Z curve of its depth.
    #[func]
    fn get_morton_code(&self) -> i64 {
        self.numbers[0].load(Relaxed)
    }

    /// Sets the cell's place on the Z curve of its depth.
    #[func]
    fn set_morton_code(&self, p_code: i64) {
        self.numbers[0].store(p_code, Relaxed);
    }

    /// The cell's depth.
    #[func]
    fn get_depth(&self) -> i64 {
        self.numbers[1].load(Relaxed)
    }

    /// Sets the cell's depth.
    #[func]
    fn set_depth(&self, p_depth: i64) {
        self.numbers[1].store(p_depth, Relaxed);
    }

    pub fn of<const D: usize>(cell: ZCell<D>) -> Gd<Self> {
        Self::create(cell.code() as i64, cell.depth().into())
    }

    pub fn code_and_depth(this: Gd<Self>) -> [i64; 2] {
        this.bind().numbers.each_ref().map(|number| number.load(Relaxed))
    }
}
