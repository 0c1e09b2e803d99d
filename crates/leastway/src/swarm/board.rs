//! A checked board.

use ndarray::{Array2, ArrayView2};

use crate::{Cell, Error};

/// A board of the swarm puzzle: walls, floor, spawn points and one goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    cells: Array2<u8>,
    goal: Cell,
}

/// Why some rows are no [`Board`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", cell.map_or(String::new(), |(row, col)| format!("cell {row},{col} (row,column): ")))]
pub struct BoardError {
    /// Where the fault is, unless it is the whole board's.
    pub cell: Option<Cell>,
    /// What is wrong there.
    pub cause: String,
}

impl From<BoardError> for Error {
    fn from(error: BoardError) -> Self {
        Self::Input(error.to_string())
    }
}

impl Board {
    /// No robot stands here.
    pub const WALL: u8 = b'#';
    /// Robots may be pushed here.
    pub const FLOOR: u8 = b'.';
    /// Floor on which robots may also be spawned.
    pub const SPAWN: u8 = b'A';
    /// The floor that a robot must reach.
    pub const GOAL: u8 = b'B';

    /// A board from rows of `#`, `.`, `A` and `B`, in either letter case.
    ///
    /// # Errors
    /// If there is another character, the rows differ in length, or there is not exactly one `B`.
    pub fn from_rows(rows: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, BoardError> {
        let (mut cells, mut shape, mut goal) = (Vec::new(), (0, 0), None);
        for (row, text) in rows.into_iter().enumerate() {
            let text = text.as_ref();
            let fault = |col, cause| Err(BoardError { cell: Some((row, col)), cause });
            let is_plain = |cell| matches!(cell, Self::WALL | Self::FLOOR | Self::SPAWN);
            let start = cells.len();
            cells.extend(text.bytes().map(|cell| cell.to_ascii_uppercase()));
            // With no early exit, this test takes many cells at a time.
            if !cells[start..].iter().fold(true, |plain, &cell| plain & is_plain(cell)) {
                for (col, found) in text.char_indices().filter(|&(col, _)| !is_plain(cells[start + col])) {
                    if cells[start + col] != Self::GOAL {
                        return fault(col, format!("unknown character {found:?}: a swarm board has only # . A and B"));
                    }
                    if goal.replace((row, col)).is_some() {
                        return fault(col, "a second B: a board has one goal".into());
                    }
                }
            }
            if row > 0 && text.len() != shape.1 {
                let cause = format!("this row has {} cells, but the first has {}", text.len(), shape.1);
                return fault(text.len().min(shape.1), cause);
            }
            shape = (row + 1, text.len());
        }
        let goal =
            goal.ok_or_else(|| BoardError { cell: None, cause: "the board has no goal: mark one with B".into() })?;
        Ok(Self { cells: Array2::from_shape_vec(shape, cells).expect("rows of one length"), goal })
    }

    /// Each cell: [`WALL`](Self::WALL), [`FLOOR`](Self::FLOOR), [`SPAWN`](Self::SPAWN) or [`GOAL`](Self::GOAL).
    pub fn cells(&self) -> ArrayView2<'_, u8> {
        self.cells.view()
    }

    /// Where the goal is.
    pub fn goal(&self) -> Cell {
        self.goal
    }

    pub(super) fn row(&self, row: usize) -> &[u8] {
        let cols = self.cells.ncols();
        &self.cells.as_slice().expect("made row by row")[row * cols..][..cols]
    }
}
