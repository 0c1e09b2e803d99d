//! A layer on a raster: as a place, or as regions.

use leastway::{Cell, Place, memory};
use ndarray::{Array2, s};

use super::burn::{Burner, Run};
use super::frame::Frame;
use super::layer::Layer;
use super::placer::Placer;
use super::shape::Part;
use crate::{Error, Result};

/// The cells that a layer touches, as a list or, where that is smaller, as a mask.
#[derive(Clone, Debug)]
pub enum Cover {
    /// In the features' order.
    Cells(Vec<Cell>),
    /// True where touched.
    Mask(Array2<bool>),
}

impl Cover {
    /// The place to give a solver.
    pub fn place(&self) -> Place<'_> {
        match self {
            Self::Cells(cells) => Place::Cells(cells.clone()),
            Self::Mask(mask) => Place::Mask(mask.into()),
        }
    }
}

/// A layer as regions.
#[derive(Clone, Debug)]
pub struct Parcels {
    /// Each cell's feature, counted from 1; NaN where there is none.
    pub labels: Array2<f64>,
    /// How many features on the raster got no cell, as others hold all that they touch.
    pub hidden: usize,
}

impl Layer {
    /// The cells that the features touch. Lines have no diagonal gaps.
    ///
    /// # Errors
    /// If the layer cannot be put in the raster's system, if a point is off the raster or on a cell that is not
    /// `passable`, or if no feature touches a passable cell.
    pub fn cover(&self, frame: &Frame, passable: impl Fn(Cell) -> bool) -> Result<Cover> {
        let runs = self.touched(frame, &passable)?.concat();
        let count: usize = runs.iter().map(|run| run.cols.len()).sum();
        if count * size_of::<Cell>() <= frame.shape.0 * frame.shape.1 {
            return Ok(Cover::Cells(runs.iter().flat_map(Run::cells).collect()));
        }
        let mut mask = self.zeros(frame)?;
        runs.into_iter().for_each(|run| mask.slice_mut(s![run.row, run.cols]).fill(true));
        Ok(Cover::Mask(mask))
    }

    /// The passable cells of each feature. A line or polygon that misses the raster has none.
    ///
    /// # Errors
    /// As [`cover`](Self::cover).
    pub fn cells_by_feature(&self, frame: &Frame, passable: impl Fn(Cell) -> bool) -> Result<Vec<Vec<Cell>>> {
        let features = self.touched(frame, &passable)?;
        let count: usize = features.iter().flatten().map(|run| run.cols.len()).sum();
        memory::ensure(count * size_of::<Cell>()).map_err(|cause| Error::new(&self.name, cause))?;
        let cells = |runs: Vec<Run>| runs.iter().flat_map(Run::cells).filter(|&cell| passable(cell)).collect();
        Ok(features.into_iter().map(cells).collect())
    }

    /// Each feature as a region. A cell goes to the last polygon that holds its centre, or line or point that touches
    /// it. A polygon that holds no centre takes one cell that it touches.
    ///
    /// # Errors
    /// If the layer cannot be put in the raster's system, or misses the raster.
    pub fn parcels(&self, frame: &Frame) -> Result<Parcels> {
        let (placer, mut burner) = (Placer::new(self, frame)?, Burner::new(frame.shape));
        let mut labels: Array2<f64> = self.zeros(frame)?;
        labels.fill(f64::NAN);
        let mut slivers = Vec::new();
        let mut sizes = vec![0_usize; self.features.len() + 1];
        for index in 0..self.features.len() {
            let parts = placer.parts(index)?;
            for part in &parts {
                match part {
                    Part::Polygon(rings) => burner.fill(rings),
                    _ => burner.touch(part),
                }
            }
            let runs = burner.take();
            if runs.is_empty() {
                parts.iter().for_each(|part| burner.touch(part));
                slivers.push((index + 1, burner.take()));
            } else {
                sizes[index + 1] = 1;
            }
            runs.into_iter().for_each(|run| labels.slice_mut(s![run.row, run.cols]).fill(index as f64 + 1.0));
        }
        slivers.retain(|(_, runs)| !runs.is_empty());
        let on_raster = sizes.iter().sum::<usize>() + slivers.len();
        if on_raster == 0 {
            return Err(Error::new(&self.name, placer.missed()));
        }
        // NaN casts to 0, which is no feature's label.
        sizes.fill(0);
        labels.iter().for_each(|&label| sizes[label as usize] += 1);
        for (label, runs) in slivers {
            let cells = || runs.iter().flat_map(Run::cells);
            let vacant = cells().find(|&cell| labels[cell].is_nan());
            if let Some(cell) = vacant.or_else(|| cells().find(|&cell| sizes[labels[cell] as usize] > 1)) {
                sizes[labels[cell] as usize] -= 1;
                (labels[cell], sizes[label]) = (label as f64, 1);
            }
        }
        Ok(Parcels { labels, hidden: on_raster - sizes[1..].iter().filter(|&&size| size > 0).count() })
    }

    fn touched(&self, frame: &Frame, passable: &dyn Fn(Cell) -> bool) -> Result<Vec<Vec<Run>>> {
        let (placer, mut burner) = (Placer::new(self, frame)?, Burner::new(frame.shape));
        let mut features = Vec::with_capacity(self.features.len());
        for (index, feature) in self.features.iter().enumerate() {
            for part in &feature.parts {
                if let Part::Point(point) = *part {
                    burner.add(placer.locate(point, passable).map_err(|cause| self.fault(index, cause))?);
                } else {
                    placer.place(index, part)?.iter().for_each(|part| burner.touch(part));
                }
            }
            features.push(burner.take());
        }
        if features.iter().all(Vec::is_empty) {
            return Err(Error::new(&self.name, placer.missed()));
        }
        if !features.iter().flatten().flat_map(Run::cells).any(passable) {
            return Err(Error::new(&self.name, format!("it touches no passable cell of {}", frame.name.display())));
        }
        Ok(features)
    }

    fn zeros<T: bytemuck::Zeroable>(&self, frame: &Frame) -> Result<Array2<T>> {
        let zeros = memory::zeroed(frame.shape.0 * frame.shape.1).map_err(|cause| Error::new(&self.name, cause))?;
        Ok(Array2::from_shape_vec(frame.shape, zeros).expect("one value a cell"))
    }
}
