//! A tree's shape as a flat list, for saving and loading.

use smallvec::SmallVec;

use crate::{Bounds, Cell, DEPTH_LIMIT, Error, Tree};

/// How one cell of a flat list is joined to the others, by their positions in the list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Links {
    parent: Option<usize>,
    children: SmallVec<[usize; 8]>,
}

impl Links {
    /// The links of a cell. The root has no parent, and a leaf has no children.
    pub fn new(parent: Option<usize>, children: impl IntoIterator<Item = usize>) -> Self {
        Self { parent, children: children.into_iter().collect() }
    }

    /// The position of the parent.
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// The positions of the children, in order.
    pub fn children(&self) -> &[usize] {
        &self.children
    }
}

impl<const D: usize> Tree<D> {
    /// Every cell with its links, in pre-order and linear time.
    pub fn links(&self) -> impl Iterator<Item = (Cell<D>, Links)> {
        let mut latest_at_depth = [0; DEPTH_LIMIT as usize + 1];
        self.cells().enumerate().map(move |(position, cell)| {
            let depth = usize::from(cell.depth);
            latest_at_depth[depth] = position;
            let children = self.children(cell).scan(position + 1, |next, child| {
                let leaves = self.leaves_under(child);
                let inner_cells = (leaves - 1) / (Cell::<D>::CHILDREN - 1);
                Some(std::mem::replace(next, *next + leaves + inner_cells))
            });
            (cell, Links::new(depth.checked_sub(1).map(|above| latest_at_depth[above]), children))
        })
    }

    /// Builds the tree that a list describes, and gives the cell for each entry. The root is first; the others may be
    /// in any order.
    ///
    /// # Errors
    /// [`Error::Links`] unless the entries form exactly one tree, within the depth limit, whose links agree both ways.
    pub fn from_links(root: Bounds<D>, list: &[Links]) -> Result<(Self, Vec<Cell<D>>), Error> {
        match list.first() {
            None => return Err(fault(0, "is missing; a tree has at least a root".into())),
            Some(Links { parent: Some(parent), .. }) => {
                return Err(fault(0, format!("has the parent {parent}; the first cell must be the root")));
            }
            Some(_) => {}
        }
        let mut tree = Self::from(root);
        let mut cells = vec![None; list.len()];
        tree.follow_links(list, 0, Cell::ROOT, &mut cells)?;

        let reached = |(position, cell): (usize, Option<_>)| {
            cell.ok_or_else(|| fault(position, "cannot be reached from the root".into()))
        };
        Ok((tree, cells.into_iter().enumerate().map(reached).collect::<Result<_, _>>()?))
    }

    fn follow_links(
        &mut self,
        list: &[Links],
        position: usize,
        cell: Cell<D>,
        cells: &mut [Option<Cell<D>>],
    ) -> Result<(), Error> {
        cells[position] = Some(cell);
        let children = list[position].children();
        if children.is_empty() {
            return Ok(());
        }
        let refuse = |reason: String| Err(fault(position, reason));
        if children.len() != Cell::<D>::CHILDREN {
            return refuse(format!("has {} children; a cell has {} or none", children.len(), Cell::<D>::CHILDREN));
        }
        if cell.depth == DEPTH_LIMIT {
            return refuse(format!("has children; no cell can be deeper than {DEPTH_LIMIT}"));
        }

        self.sprout(cell);
        for (&next, child) in children.iter().zip(self.children(cell)) {
            match list.get(next) {
                None => return refuse(format!("has the child {next}; there are only {} cells", list.len())),
                Some(_) if cells[next].is_some() => {
                    return refuse(format!("has the child {next}, which is already in the tree"));
                }
                Some(links) if links.parent != Some(position) => {
                    return refuse(format!("has the child {next}, which names another parent"));
                }
                Some(_) => self.follow_links(list, next, child, cells)?,
            }
        }
        self.summarize(cell);
        Ok(())
    }
}

fn fault(cell: usize, fault: String) -> Error {
    Error::Links { cell, fault }
}
