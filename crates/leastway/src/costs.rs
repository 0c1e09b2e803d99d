//! The one check that every grid of costs passes through.

use ndarray::{ArrayView2, Axis};

use crate::{Control, Error, Grid, Number, Result, with_view};

/// Enough cells to be worth a thread.
pub(crate) const CELLS_PER_JOB: usize = 1 << 20;

/// Checks that the grid has cells and that none is negative. Returns the least cost, or infinity if all are nodata.
pub(crate) fn check(cost: &Grid, control: &Control) -> Result<f64> {
    let (rows, cols) = cost.shape();
    if rows == 0 || cols == 0 {
        return Err(Error::Input(format!("the grid is empty: it has {rows} rows and {cols} columns")));
    }
    let least = with_view!(cost, view => least(view.view(), control));
    if least >= 0.0 {
        return Ok(least);
    }
    let mut cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    let (row, col) = cells.find(|&cell| cost.get(cell) < 0.0).unwrap_or_default();
    let value = with_view!(cost, view => format!("{:?}", view[(row, col)]));
    Err(Error::Input(format!(
        "cell {row},{col} (row,column) has the negative cost {}; if that means no data, mark it as nodata or NaN",
        value.trim_end_matches(".0")
    )))
}

fn least<T: Number>(mut view: ArrayView2<T>, control: &Control) -> f64 {
    if view.stride_of(Axis(0)).abs() < view.stride_of(Axis(1)).abs() {
        view.swap_axes(0, 1);
    }
    // NaN compares false, so it never becomes the least.
    let lesser = |least: f64, value: f64| if value < least { value } else { least };
    let bands = view.axis_chunks_iter(Axis(0), CELLS_PER_JOB.div_ceil(view.ncols()));
    let leasts = control.map(bands, |band| match band.as_slice_memory_order() {
        Some(values) => fearless_simd::dispatch!(control.level(), _ => {
            let (chunks, rest) = values.as_chunks::<32>();
            let mut lanes = [f64::INFINITY; 32];
            for chunk in chunks {
                for (least, value) in lanes.iter_mut().zip(chunk) {
                    *least = lesser(*least, value.to_f64());
                }
            }
            rest.iter().map(|value| value.to_f64()).chain(lanes).fold(f64::INFINITY, lesser)
        }),
        None => band.fold(f64::INFINITY, |least, value| lesser(least, value.to_f64())),
    });
    leasts.into_iter().fold(f64::INFINITY, lesser)
}
