//! Answers drawn as PNG files.

use leastway::{Barrier, Cell, Grid, Place, Route, Source};
use ndarray::ArrayView2;

/// A barrier over its regions or, without any, its costs.
pub fn barrier(_cost: Grid, _regions: Option<Grid>, _source: &[Place], _target: &[Place], _: &Barrier) -> Vec<u8> {
    todo!()
}

/// The way of a [`leastway::Error::NoBarrier`], which cannot be blocked.
pub fn open_way(_cost: Grid, _regions: Option<Grid>, _source: &[Place], _target: &[Place], _way: &[Cell]) -> Vec<u8> {
    todo!()
}

/// A cost surface and its sources.
pub fn surface(_cost: Grid, _sources: &[Source], _surface: ArrayView2<f64>) -> Vec<u8> {
    todo!()
}

/// A route over its costs, or just the two places if there is none.
pub fn route(_cost: Grid, _source: &[Place], _target: &[Place], _: Option<&Route>) -> Vec<u8> {
    todo!()
}
