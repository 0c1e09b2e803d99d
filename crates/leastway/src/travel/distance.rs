//! Cost surfaces.

use ndarray::Array2;

use super::source::{for_each_seed, live_cells};
use super::{Route, Source, Travel, route};
use crate::cell_set::CellSet;
use crate::engine::{Mean, Search, Tight};
use crate::{Control, Error, Grid, Place, Result, costs, memory};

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

/// The least cost of reaching each cell.
#[derive(Clone, Debug)]
pub struct Surface<'a> {
    /// The cost of each cell; infinity where it is not reached.
    pub cost: Array2<f64>,
    /// If asked for, the [id](Source::id) of the source that serves each cell; 0 where it is not reached.
    ///
    /// A source serves its own cells, unless another reaches them for less than its start cost. Elsewhere, the least
    /// id wins a tie.
    pub nearest: Option<Array2<i64>>,
    rule: Mean<'a>,
    sources: CellSet,
}

impl Surface<'_> {
    /// The route to the cheapest cell of `target`, read off the surface with no new search.
    ///
    /// # Errors
    /// [`Error::NoRoute`] if the surface does not reach it, and [`Error::Input`] if it has no passable cell.
    pub fn route_to(&self, target: &[Place]) -> Result<Route> {
        route::on_surface(&self.rule, self.cost.view(), &self.sources, target)
    }
}

/// The least cost of reaching every cell from any of `sources`.
///
/// A step costs the mean of its two cells times its length. NaN and infinity are impassable. The result is the same,
/// bit for bit, as that of Dijkstra's algorithm in `f64`.
///
/// The search takes time in proportion to the cells reached, after one quick pass over the costs. The result takes
/// 8 bytes a cell, and `nearest` 8 more.
///
/// # Errors
/// [`Error::Input`] for a negative cost or a source with no passable cell, [`Error::Overflow`], [`Error::Memory`]
/// and [`Error::Cancelled`].
///
/// # Example
/// ```
/// use leastway::{DistanceOptions, Place, distance, ndarray::array};
///
/// let cost = array![[1, 3, 1], [1, 9, 1]];
/// let surface = distance(&cost, &[Place::Cell(0, 0).into()], &DistanceOptions::default())?;
/// assert_eq!(surface.cost[(0, 2)], 4.0);
/// assert_eq!(surface.route_to(&[Place::Right])?.cells, [(0, 0), (0, 1), (0, 2)]);
/// # Ok::<(), leastway::Error>(())
/// ```
pub fn distance<'a>(cost: impl Into<Grid<'a>>, sources: &[Source], options: &DistanceOptions) -> Result<Surface<'a>> {
    solve(cost.into(), sources, options)
}

/// Apart from [`distance`], so that it is compiled once.
fn solve<'a>(cost: Grid<'a>, sources: &[Source], options: &DistanceOptions) -> Result<Surface<'a>> {
    let limit = options.max_cost.unwrap_or(f64::INFINITY);
    if limit.is_nan() || limit < 0.0 {
        return Err(Error::Input(format!("the cost limit must be at least 0, not {limit}")));
    }
    let (passes, (rows, cols)) = (1 + usize::from(options.nearest), cost.shape());
    memory::ensure((rows * cols).saturating_mul(8 * passes))?;
    let span = costs::check(&cost, &options.control)?;
    let rule = options.travel.rule(cost)?;

    let mut search = Search::new(&rule, None)?;
    let mut ids = Ok(());
    for_each_seed(&rule, sources, |seed| {
        search.seed(seed.cell, seed.start);
        if options.nearest && ids.is_ok() {
            ids = seed.check_id();
        }
    })?;
    ids?;
    let field = options.control.part(0, passes, |control| search.run(limit, control))?;
    let mut surface = field.finish(&options.control, |value| if value <= limit { value } else { f64::INFINITY });
    if limit == f64::INFINITY {
        let greatest_start = sources.iter().map(|source| source.start).fold(0.0, f64::max);
        rule.check_overflow(|cell| surface[cell], span.greatest, greatest_start)?;
    }

    let live = live_cells(&rule, sources, |cell| surface[cell])?;
    let nearest = options
        .nearest
        .then(|| options.control.part(1, 2, |control| nearest(&rule, &mut surface, sources, &live, control)));
    Ok(Surface { nearest: nearest.transpose()?, cost: surface, rule, sources: live })
}

fn nearest(
    rule: &Mean,
    surface: &mut Array2<f64>,
    sources: &[Source],
    live: &CellSet,
    control: &Control,
) -> Result<Array2<i64>> {
    live.iter().for_each(|cell| surface[cell] = -surface[cell]);
    let tight = Tight { rule, surface: surface.view() };
    let mut search = Search::new(&tight, None)?;
    for_each_seed(rule, sources, |seed| {
        if surface[seed.cell].abs() == seed.start {
            search.seed(seed.cell, seed.id);
        }
    })?;
    let ids = search.run(f64::INFINITY, control)?;
    live.iter().for_each(|cell| surface[cell] = -surface[cell]);
    Ok(ids.finish(control, |id| if id < f64::INFINITY { id as i64 } else { 0 }))
}
