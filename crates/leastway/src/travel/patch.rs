//! Surfaces solved a part at a time, for rasters that no one process can hold.
//!
//! Cut the raster into rectangles that share their border lines, so that every step lies within one of them. Solve
//! each from the values on its border, and go on whenever a neighbour lowers those. Once nothing changes, every cell
//! has the bits that [`distance`](crate::distance) gives. The ids of `nearest` can then spread in the same way.

use ndarray::Array2;

use super::source::tally_seeds;
pub use super::source::{Seed, Tally};
use super::{DistanceOptions, Source, Travel};
use crate::engine::{Field, Search, Tight};
use crate::{Cell, Control, Grid, Result, costs};

/// Checks the part of a raster that starts at `origin`, and gives the passable cells of the sources on it, with a
/// tally for each source. Places and seeds count cells from the part's corner; tallies and errors from the raster's.
///
/// # Errors
/// [`Error::Input`](crate::Error::Input) as from [`distance`](crate::distance), but none for a source that has no
/// passable cell here.
pub fn survey(
    cost: Grid,
    origin: Cell,
    sources: &[Source],
    options: &DistanceOptions,
) -> Result<(Vec<Seed>, Vec<Tally>)> {
    costs::check_at(&cost, origin, &options.control)?;
    let on_raster = |(row, col): Cell| (origin.0 + row, origin.1 + col);
    let (mut seeds, mut tallies) = (Vec::new(), Vec::new());
    let keep = |_, tally: Tally| {
        tallies.push(Tally { last: on_raster(tally.last), ..tally });
        Ok(())
    };
    tally_seeds(&Travel::default().rule(cost)?, sources, |seed| seeds.push(seed), keep)?;
    if options.nearest {
        seeds.iter().try_for_each(|&seed| Seed { cell: on_raster(seed.cell), ..seed }.check_id())?;
    }
    Ok((seeds, tallies))
}

/// A surface that can still be lowered, in time that follows the area changed.
///
/// Every call must be given the same costs, travel and cost limit.
pub struct Patch {
    field: Field,
    limit: f64,
    greatest_cost: f64,
    greatest_start: f64,
}

impl Patch {
    /// A surface on which no cell is reached yet.
    ///
    /// # Errors
    /// [`Error::Input`](crate::Error::Input) for a negative cost, and [`Error::Memory`](crate::Error::Memory).
    pub fn new(cost: Grid, options: &DistanceOptions) -> Result<Self> {
        let greatest_cost = costs::check(&cost, &options.control)?.greatest;
        let limit = options.max_cost.unwrap_or(f64::INFINITY);
        Ok(Self { field: Field::unreached(cost.shape())?, limit, greatest_cost, greatest_start: 0.0 })
    }

    /// Lowers passable cells to these values, and the rest of the surface to match.
    ///
    /// # Errors
    /// [`Error::Memory`](crate::Error::Memory) and [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn lower(mut self, cost: Grid, mut values: Vec<(Cell, f64)>, options: &DistanceOptions) -> Result<Self> {
        values.retain(|&(cell, value)| value < self.field.get(cell));
        let rule = options.travel.rule(cost)?;
        let mut search = Search::resume(&rule, self.field)?;
        for (cell, value) in values {
            search.seed(cell, value);
            self.greatest_start = self.greatest_start.max(value);
        }
        Ok(Self { field: search.run(self.limit, &options.control)?, ..self })
    }

    /// The cost of reaching a cell, so far.
    pub fn get(&self, cell: Cell) -> f64 {
        within(self.limit, self.field.get(cell))
    }

    /// Checks that no cell is unreached only because a sum overflowed. Lowering the surface may yet mend that.
    ///
    /// # Errors
    /// [`Error::Overflow`](crate::Error::Overflow).
    pub fn check_overflow(&self, cost: Grid, options: &DistanceOptions) -> Result<()> {
        if self.limit < f64::INFINITY {
            return Ok(());
        }
        options.travel.rule(cost)?.check_overflow(|cell| self.get(cell), self.greatest_cost, self.greatest_start)
    }

    /// The cost of reaching each cell.
    pub fn finish(self, control: &Control) -> Array2<f64> {
        self.field.finish(control, |value| within(self.limit, value))
    }
}

#[inline(always)]
fn within(limit: f64, value: f64) -> f64 {
    if value <= limit { value } else { f64::INFINITY }
}

/// The ids of [`Surface::nearest`](crate::Surface::nearest), as they spread over a surface that is final.
///
/// They cannot spread along with the costs: a step that is among the cheapest now may not stay so.
pub struct Shares {
    /// With the sign bit set on the sources that keep their own id.
    surface: Array2<f64>,
    ids: Field,
}

impl Shares {
    /// No cell has an id yet. `live` are the sources' cells whose value is their start cost.
    ///
    /// # Errors
    /// [`Error::Memory`](crate::Error::Memory).
    pub fn new(mut surface: Array2<f64>, live: impl IntoIterator<Item = Cell>) -> Result<Self> {
        live.into_iter().for_each(|cell| surface[cell] = -surface[cell].abs());
        Ok(Self { ids: Field::unreached(surface.dim())?, surface })
    }

    /// Lowers cells to these ids, and those that they serve to match.
    ///
    /// # Errors
    /// As [`Patch::lower`].
    pub fn lower(self, cost: Grid, mut ids: Vec<(Cell, f64)>, options: &DistanceOptions) -> Result<Self> {
        ids.retain(|&(cell, id)| id < self.ids.get(cell));
        let tight = Tight { rule: &options.travel.rule(cost)?, surface: self.surface.view() };
        let mut search = Search::resume(&tight, self.ids)?;
        ids.into_iter().for_each(|(cell, id)| search.seed(cell, id));
        Ok(Self { ids: search.run(f64::INFINITY, &options.control)?, ..self })
    }

    /// The least id that has come to a cell; infinity if none has.
    pub fn get(&self, cell: Cell) -> f64 {
        self.ids.get(cell)
    }

    /// The surface and the ids.
    pub fn finish(mut self, control: &Control) -> (Array2<f64>, Array2<i64>) {
        self.surface.mapv_inplace(f64::abs);
        (self.surface, self.ids.finish(control, |id| if id < f64::INFINITY { id as i64 } else { 0 }))
    }
}
