//! The engine objects of the cells that scripts have seen.

const PAGE: usize = 8;

/// A sparse list. Where there are no items it takes a byte an index, and nothing at all past the last one.
pub struct ObjectTable<T> {
    pages: Vec<Option<Box<[Option<T>; PAGE]>>>,
}

impl<T> ObjectTable<T> {
    pub fn new() -> Self {
        Self { pages: Vec::new() }
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.pages.get(index / PAGE)?.as_ref()?[index % PAGE].as_ref()
    }

    pub fn entry(&mut self, index: usize) -> &mut Option<T> {
        if self.pages.len() <= index / PAGE {
            self.pages.resize_with(index / PAGE + 1, || None);
        }
        &mut self.pages[index / PAGE].get_or_insert_default()[index % PAGE]
    }

    pub fn take(&mut self, index: usize) -> Option<T> {
        self.pages.get_mut(index / PAGE)?.as_mut()?[index % PAGE].take()
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.pages.iter().flatten().flat_map(|page| page.iter().flatten())
    }
}
