//! Exact cheapest barriers, routes and swarms on grids.

mod barrier;
mod cell_set;
mod chain;
mod control;
mod costs;
mod engine;
mod error;
mod grid;
pub mod memory;
mod place;
mod steps;
mod swarm;
mod travel;

pub use barrier::{Barrier, BarrierOptions, Region, barrier};
pub use control::{Control, Instructions, Progress};
pub use error::{Error, Result};
pub use grid::{Cell, Grid, Number};
pub use ndarray;
pub use num_bigint::BigUint;
pub use place::Place;
pub use steps::{CellSize, Corners, Moves, RowLengths};
pub use swarm::{Board, BoardError, Move, Push, Swarm, swarm, swarm_counts, swarm_magnitudes};
pub use travel::patch;
pub use travel::{DistanceOptions, Route, RouteOptions, Source, Surface, Travel, distance, route, trace};
