//! Every stated limit, each set above real use. `docs/limits.md` lists them.

pub const SPEC_BYTES: usize = 1 << 20;
/// Keys and list items in a spec, other than seeds and labels.
pub const SPEC_ENTRIES: usize = 5_000;
/// Levels of tables and lists in a spec.
pub const SPEC_NESTING: usize = 16;
/// Seeds and listed labels, over all axes.
pub const LABELS: usize = 50_000;
/// One key or label, or one word or text in an expression.
pub const NAME_BYTES: usize = 1_000;
/// Levels of brackets, calls and chained operators in one expression.
pub const EXPRESSION_NESTING: usize = 128;
/// Statistics that call each other, in one chain.
pub const STATISTIC_NESTING: usize = 32;
/// Levels of one expression once its statistics are written out.
pub const EXPANDED_NESTING: usize = 400;
/// Operations in a gate once its statistics are written out.
pub const OPERATIONS: usize = 200_000;
/// Steps of checking a gate's expressions, and again of laying out its sandbox at every seed.
pub const CHECK_STEPS: usize = 50_000_000;
/// Values that `[screen]` tries, over all its bases.
pub const SCREENED_VALUES: usize = 100;
pub const AXES: usize = 16;
/// Cells of one measure or of one intermediate value.
pub const CELLS: usize = 20_000_000;
pub const ROLLOUTS: u64 = 100_000_000_000;
/// Draws of one bootstrap or permutation test.
pub const RESAMPLES: u32 = 1_000_000;
pub const SCENARIOS: usize = 32;
/// Made-up values in one run of a rehearsal, over all its measures.
pub const MADE_UP_CELLS: usize = 10_000_000;
/// Runs of one scenario, or of one point of a sweep.
pub const REHEARSALS: u32 = 10_000_000;
/// Steps of one `gatec rehearse`, each about one operation on one cell.
pub const REHEARSAL_STEPS: u64 = 1_000_000_000_000;
pub const SWEEP_POINTS: usize = 100;
pub const SWEPT_SEEDS: usize = 10_000;
pub const TABLE_BYTES: u64 = 2 << 30;
/// Rows above a table's header.
pub const TITLE_ROWS: usize = 100;
/// Columns that one table reads.
pub const COLUMNS: usize = 100_000;
/// Levels of nested JSON objects whose members can be columns.
pub const COLUMN_NESTING: usize = 8;
/// What one cell of a command may print, on stdout and again on stderr.
pub const OUTPUT_BYTES: u64 = 1 << 30;
/// One line of a cell's stdout.
pub const OUTPUT_LINE_BYTES: u64 = 64 << 20;
pub const NOTE_BYTES: usize = 64 << 10;
/// Seeds in one call of `replicate`.
pub const REPLICATE_SEEDS: usize = 10_000;
