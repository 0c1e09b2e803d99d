//! Cost surfaces and routes.

use ndarray::{Array2, ArrayView2};

use crate::{Cell, CellSize, Control, Corners, Grid, Moves, Place, Result};

/// How a traveller moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Travel {
    /// 8 by default.
    pub moves: Moves,
    /// The rule for diagonal steps.
    pub corners: Corners,
    /// Unit squares by default.
    pub cell_size: CellSize,
}

impl Default for Travel {
    fn default() -> Self {
        Self { moves: Moves::Eight, corners: Corners::default(), cell_size: CellSize::default() }
    }
}

/// A place where travel starts.
#[derive(Clone, Debug)]
pub struct Source<'a> {
    /// Its cells.
    pub place: Place<'a>,
    /// The cost already spent there.
    pub start: f64,
    /// What [`Surface::nearest`] calls it, from -2^53 to 2^53. Without one, a mask of numbers gives its own values,
    /// and the rest count up from 1 in order: one number for each listed cell, side or mask of `bool`.
    pub id: Option<i64>,
}

impl<'a> From<Place<'a>> for Source<'a> {
    fn from(place: Place<'a>) -> Self {
        Self { place, start: 0.0, id: None }
    }
}

/// The options of [`distance`].
#[derive(Clone, Default)]
pub struct DistanceOptions<'a> {
    /// How the traveller moves.
    pub travel: Travel,
    /// Cells that cost more than this to reach count as unreached.
    pub max_cost: Option<f64>,
    /// Whether to find [`Surface::nearest`].
    pub nearest: bool,
    /// Threads, progress and cancellation.
    pub control: Control<'a>,
}

/// The options of [`route`] and [`trace`].
#[derive(Clone, Default)]
pub struct RouteOptions<'a> {
    /// How the traveller moves.
    pub travel: Travel,
    /// Threads, progress and cancellation.
    pub control: Control<'a>,
}

/// The least cost of reaching each cell.
#[derive(Clone, Debug)]
pub struct Surface<'a> {
    /// The cost of each cell; infinity where it is not reached.
    pub cost: Array2<f64>,
    /// If asked for, the id of the source that serves each cell; 0 where it is not reached.
    pub nearest: Option<Array2<i64>>,
    grid: Grid<'a>,
}

impl Surface<'_> {
    /// The route to the cheapest cell of `target`.
    pub fn route_to(&self, target: &[Place]) -> Result<Route> {
        todo!("{:?}", (self.grid, target))
    }
}

/// A cheapest way between two places.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// Its cells, from the source to the target.
    pub cells: Vec<Cell>,
    /// The cost of reaching each of them.
    pub costs: Vec<f64>,
    /// The cost of reaching the last.
    pub cost: f64,
    /// The sum of its steps' lengths.
    pub length: f64,
}

/// Surface.
pub fn distance<'a>(_: impl Into<Grid<'a>>, _: &[Source], _: &DistanceOptions) -> Result<Surface<'a>> {
    todo!()
}

/// Route.
pub fn route<'a>(_: impl Into<Grid<'a>>, _source: &[Place], _target: &[Place], _: &RouteOptions) -> Result<Route> {
    todo!()
}

/// Route on a stored surface.
pub fn trace<'a>(
    _cost: impl Into<Grid<'a>>,
    _surface: ArrayView2<f64>,
    _: &[Source],
    _target: &[Place],
    _: &RouteOptions,
) -> Result<Route> {
    todo!()
}
