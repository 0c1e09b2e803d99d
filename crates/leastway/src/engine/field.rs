//! The best value known for each cell.

use std::marker::PhantomData;

use ndarray::Array2;

use super::lanes::{Plane, SIDE};
use super::tiling::Window;
use crate::costs::CELLS_PER_JOB;
use crate::{Cell, Control, Number, Result, memory};

/// Values are stored XOR this, so that untouched memory reads as unreached and a short search pays for few pages.
const UNREACHED: u64 = f64::INFINITY.to_bits();

#[inline(always)]
fn encode(value: f64) -> u64 {
    value.to_bits() ^ UNREACHED
}

#[inline(always)]
fn decode(stored: u64) -> f64 {
    f64::from_bits(stored ^ UNREACHED)
}

pub struct Field {
    stored: Vec<u64>,
    shape: (usize, usize),
}

impl Field {
    pub fn unreached(shape: (usize, usize)) -> Result<Self> {
        Ok(Self { stored: memory::zeroed(shape.0 * shape.1)?, shape })
    }

    #[inline]
    pub fn get(&self, (row, col): Cell) -> f64 {
        decode(self.stored[row * self.shape.1 + col])
    }

    pub fn lower(&mut self, cell: Cell, value: f64) {
        self.stored[cell.0 * self.shape.1 + cell.1] = encode(value.min(self.get(cell)));
    }

    /// Turns each value into an eight-byte number, in place.
    pub fn finish<T>(mut self, control: &Control, convert: impl Fn(f64) -> T + Sync) -> Array2<T>
    where
        T: Number + bytemuck::Pod,
    {
        control.map(self.stored.chunks_mut(CELLS_PER_JOB), |chunk| {
            fearless_simd::dispatch!(control.level(), _ => {
                for stored in chunk {
                    *stored = bytemuck::cast(convert(decode(*stored)));
                }
            })
        });
        Array2::from_shape_vec(self.shape, bytemuck::cast_vec(self.stored)).expect("one value a cell")
    }

    pub(super) fn share(&mut self) -> SharedField<'_> {
        SharedField { start: self.stored.as_mut_ptr(), cols: self.shape.1, field: PhantomData }
    }
}

/// A field on which several threads work, each in windows of its own.
pub(super) struct SharedField<'a> {
    start: *mut u64,
    cols: usize,
    field: PhantomData<&'a mut Field>,
}

// SAFETY: cells are reached only through `claim`, whose callers promise not to overlap.
unsafe impl Sync for SharedField<'_> {}

impl SharedField<'_> {
    /// # Safety
    /// The window must lie in the field, and no other claim on any of its cells may be alive.
    #[inline(always)]
    pub unsafe fn claim(&self, window: Window) -> Claim<'_> {
        Claim { field: self, window }
    }
}

/// Sole access to the cells of one window.
pub(super) struct Claim<'a> {
    field: &'a SharedField<'a>,
    window: Window,
}

impl Claim<'_> {
    /// The `N` cells from a row and column of the window rightwards.
    #[inline(always)]
    fn cells<const N: usize>(&mut self, row: usize, col: usize) -> &mut [u64; N] {
        let (grid_row, grid_col) = self.window.cell(row, col);
        assert!(row < self.window.size[0] && col + N <= self.window.size[1] && grid_col + N <= self.field.cols);
        // SAFETY: as just checked, the cells are in the window, which this claim alone holds.
        unsafe { &mut *self.field.start.add(grid_row * self.field.cols + grid_col).cast() }
    }

    #[inline(always)]
    pub fn load(&mut self, plane: &mut Plane) {
        if self.window.is_whole() {
            for (row, line) in plane.0.iter_mut().enumerate() {
                let stored = *self.cells::<SIDE>(row, 0);
                line.iter_mut().zip(stored).for_each(|(value, stored)| *value = decode(stored));
            }
            return;
        }
        plane.0 = [[f64::INFINITY; SIDE]; SIDE];
        for row in 0..self.window.size[0] {
            for col in 0..self.window.size[1] {
                plane.0[row][col] = decode(self.cells::<1>(row, col)[0]);
            }
        }
    }

    #[inline(always)]
    pub fn store(&mut self, plane: &Plane) {
        if self.window.is_whole() {
            for (row, &line) in plane.0.iter().enumerate() {
                self.cells::<SIDE>(row, 0).iter_mut().zip(line).for_each(|(stored, value)| *stored = encode(value));
            }
            return;
        }
        for row in 0..self.window.size[0] {
            for col in 0..self.window.size[1] {
                // On a narrow grid that wraps, the window holds the first column twice.
                let [stored] = self.cells::<1>(row, col);
                *stored = encode(plane.0[row][col].min(decode(*stored)));
            }
        }
    }
}
