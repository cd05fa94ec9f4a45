//! A binary min-heap that, unlike the standard one, allocates nothing while it is small.

use smallvec::SmallVec;

pub struct Heap<T, const INLINE: usize>(SmallVec<[T; INLINE]>);

impl<T: Copy + PartialOrd, const INLINE: usize> Heap<T, INLINE> {
    #[inline]
    pub fn new() -> Self {
        Self(SmallVec::new())
    }

    #[inline]
    pub fn peek(&self) -> Option<T> {
        self.0.first().copied()
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.0.push(item);
        let items = self.0.as_mut_slice();
        let mut hole = items.len() - 1;
        while hole > 0 && item < items[(hole - 1) / 2] {
            items[hole] = items[(hole - 1) / 2];
            hole = (hole - 1) / 2;
        }
        items[hole] = item;
    }

    #[inline]
    pub fn remove_least(&mut self) {
        if let Some(last) = self.0.pop()
            && !self.0.is_empty()
        {
            self.replace_least(last);
        }
    }

    #[inline]
    pub fn replace_least(&mut self, item: T) {
        let items = self.0.as_mut_slice();
        let mut hole = 0;
        while let Some(left) = items.get(2 * hole + 1) {
            let child = 2 * hole + 1 + usize::from(items.get(2 * hole + 2).is_some_and(|right| right < left));
            if item <= items[child] {
                break;
            }
            items[hole] = items[child];
            hole = child;
        }
        items[hole] = item;
    }
}
