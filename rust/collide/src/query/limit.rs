//! The limit on an answer that can grow with the square of the objects.

use crate::Error;

/// The most ids in one answer: 2 GiB of them.
pub const MAX_FOUND: usize = 1 << 28;

/// An answer that heads for this size is counted before more of it is made, since counting is far quicker.
pub const COUNTED_FROM: usize = 1 << 24;

/// Watches a batch of queries, and refuses it early if they would find too much.
pub struct Limit<Count> {
    items: &'static str,
    queries: usize,
    /// How many items a query finds, at least. It is used up by counting.
    count: Option<Count>,
}

impl<Count: Fn(usize) -> Result<usize, Error>> Limit<Count> {
    pub fn new(items: &'static str, queries: usize, count: Count) -> Self {
        Self { items, queries, count: Some(count) }
    }

    /// Call it after each query, with how many are done and what they have found in all.
    #[inline]
    pub fn check(&mut self, done: usize, mut found: usize) -> Result<(), Error> {
        let is_large = found as f64 * self.queries as f64 > COUNTED_FROM as f64 * done as f64;
        if let Some(count) = self.count.take_if(|_| is_large) {
            for query in done..self.queries {
                check_found(self.items, found)?;
                found += count(query)?;
            }
        }
        check_found(self.items, found)
    }
}

#[inline]
pub fn check_found(items: &'static str, found: usize) -> Result<(), Error> {
    if found <= MAX_FOUND { Ok(()) } else { Err(Error::TooLarge { limit: MAX_FOUND, items }) }
}
