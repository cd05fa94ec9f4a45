//! Many queries with one answer, which is refused if it is too large. They are for the engine classes.

use super::limit::{COUNTED_FROM, Limit, MAX_FOUND, check_found};
use crate::{Error, Id, Region, Shape, SpatialIndex, Vector, Vicinity};

/// The ids that many queries found.
pub struct Groups {
    /// Where each query's ids start, and last the number of all ids.
    pub offsets: Vec<i32>,
    /// The ids of the first query, then those of the second, and so on.
    pub ids: Vec<Id>,
}

impl Groups {
    /// `find` appends a query's ids, and `count` gives a lower bound on their number.
    fn gather(
        queries: usize,
        find: impl Fn(usize, &mut Vec<Id>) -> Result<(), Error>,
        count: impl Fn(usize) -> Result<usize, Error>,
    ) -> Result<Self, Error> {
        let (mut offsets, mut ids, mut limit) = (vec![0], Vec::new(), Limit::new("ids", queries, count));
        for query in 0..queries {
            find(query, &mut ids)?;
            limit.check(query + 1, ids.len())?;
            offsets.push(ids.len() as i32);
        }
        Ok(Self { offsets, ids })
    }

    /// Puts each query's ids in order.
    pub fn sort(&mut self) {
        self.offsets.windows(2).for_each(|group| self.ids[group[0] as usize..group[1] as usize].sort_unstable());
    }
}

#[doc(hidden)]
impl<V: Vector> SpatialIndex<V> {
    /// What is in each region.
    pub fn within_many(&self, regions: &[impl Region<V> + Copy], mask: u32) -> Result<Groups, Error> {
        let find = |query: usize, ids: &mut Vec<Id>| {
            ids.extend(self.within(regions[query], mask));
            Ok(())
        };
        Groups::gather(regions.len(), find, |query| Ok(self.within(regions[query], mask).count_up_to(usize::MAX)))
    }

    /// For each object, at most `cap` of the others within `radius` of its centre, nearest first.
    pub fn neighbors_many(&self, ids: &[Id], radius: f32, cap: usize, mask: u32) -> Result<Groups, Error> {
        let center = |query: usize| self.center(ids[query]);
        let find = |query: usize, found: &mut Vec<Id>| {
            let mut nearest = self.nearest(Vicinity::new(center(query)?, radius.into())?, mask);
            found.extend(nearest.by_ref().map(|near| near.id).filter(|&id| id != ids[query]).take(cap));
            Ok(())
        };
        let count = |query: usize| {
            let near = self.overlapping(Shape::ball(center(query)?, radius)?, mask);
            Ok(near.count_up_to(cap.saturating_add(1)).saturating_sub(1))
        };
        Groups::gather(ids.len(), find, count)
    }

    /// Every one of [`pairs`](Self::pairs).
    pub fn pair_list(&self, mask_a: u32, mask_b: u32) -> Result<Vec<[Id; 2]>, Error> {
        let mut pairs = self.pairs(mask_a, mask_b).map(<[Id; 2]>::from);
        let mut list: Vec<_> = pairs.by_ref().take(COUNTED_FROM / 2).collect();
        if list.len() == COUNTED_FROM / 2 {
            let count = self.pairs(mask_a, mask_b).count_up_to(MAX_FOUND / 2 + 1);
            check_found("ids", count * 2)?;
            list.reserve_exact(count - list.len());
            list.extend(pairs);
        }
        Ok(list)
    }
}
