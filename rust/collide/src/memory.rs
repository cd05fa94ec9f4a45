//! Vectors that hold little more memory than they use, and hints to the cache.

pub const CACHE_LINE: usize = 64;

/// Starts to bring the first cache line of an item into the cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    prefetch_index::prefetch_index(std::slice::from_ref(item), 0);
}

/// Empties a vector and makes room for `count` items. It keeps its memory unless that is far too much.
pub fn reset<T>(items: &mut Vec<T>, count: usize) {
    items.clear();
    if !(count..=count * 2).contains(&items.capacity()) {
        *items = Vec::with_capacity(count);
    }
}

/// Makes room for one more item. Doubling, as `Vec` does, would waste up to half of the index's memory.
#[inline]
pub fn grow_gently<T>(items: &mut Vec<T>) {
    if items.len() == items.capacity() {
        items.reserve_exact(items.len() / 8 + 1);
    }
}

/// An item of a table that reaches only as far as it has been written. Any that it lacks are made by `filler`.
#[inline]
pub fn entry<T>(items: &mut Vec<T>, position: usize, filler: impl FnMut() -> T) -> &mut T {
    if position >= items.capacity() {
        items.reserve_exact(position + position / 8 + 1 - items.len());
    }
    if position >= items.len() {
        items.resize_with(position + 1, filler);
    }
    &mut items[position]
}

pub fn heap_bytes<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}
