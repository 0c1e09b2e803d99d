//! Cheapest barriers.

use ndarray::Array2;

use crate::{Control, Grid, Moves, Place, Result};

/// The options of [`barrier`].
#[derive(Clone)]
pub struct BarrierOptions<'a> {
    /// How the thing to be stopped moves; 4 by default.
    pub moves: Moves,
    /// A label for each cell. Cells with the same label are bought together.
    pub regions: Option<Grid<'a>>,
    /// Sells each 4-connected piece of a region on its own, where a region in pieces is otherwise an error.
    pub split_regions: bool,
    /// Threads, progress and cancellation.
    pub control: Control<'a>,
}

impl Default for BarrierOptions<'_> {
    fn default() -> Self {
        Self { moves: Moves::Four, regions: None, split_regions: false, control: Control::default() }
    }
}

/// A region, or a piece of one, that a barrier buys.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// Its label.
    pub label: i128,
    /// Its first cell in reading order.
    pub first: crate::Cell,
    /// How many cells it has.
    pub cells: usize,
    /// The sum of their prices.
    pub cost: f64,
}

/// The cheapest cells that stop every crossing.
#[derive(Clone, Debug, PartialEq)]
pub struct Barrier {
    /// The sum of their prices; 0 with no cells if the places are already apart.
    pub cost: f64,
    /// True on the cells to block.
    pub mask: Array2<bool>,
    /// The regions bought, by label; empty without [`BarrierOptions::regions`].
    pub regions: Vec<Region>,
}

/// Barrier.
pub fn barrier<'a>(
    _: impl Into<Grid<'a>>,
    _source: &[Place],
    _target: &[Place],
    _: &BarrierOptions,
) -> Result<Barrier> {
    todo!()
}
