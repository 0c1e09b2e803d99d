//! Answers drawn as text, for a terminal.

use leastway::{Barrier, Cell, Grid};

/// What an answer is drawn over.
#[derive(Clone, Copy, Debug)]
pub enum Ground<'a> {
    /// The labels of a board from [`crate::board::read_regions`], shown as their characters.
    Letters(Grid<'a>),
    /// Costs or labels, shown as numbers.
    Numbers(Grid<'a>),
}

/// A barrier. With `colour`, the text has ANSI escapes.
pub fn barrier(_: Ground, _: &Barrier, _colour: bool) -> String {
    todo!()
}

/// A route, or a way that cannot be blocked.
pub fn way(_: Ground, _way: &[Cell], _colour: bool) -> String {
    todo!()
}
