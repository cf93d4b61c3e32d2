//! A vector's worth of rollouts, played in step.
//!
//! A tick is `look`, `weigh`, `think`, `decide` and `act`. They are apart so that squads can take turns.

use fearless_simd::{prelude::*, u8x16, u32x4};

use super::{
    Outcome, Switch,
    avatar::{Avatar, PAINT},
    grid::Grid,
    network::{BRUSH_INPUT, Network, Sums, tanh},
    sight::Sight,
    terrain::Terrain,
};
use crate::sandbox::{HIDDEN, TICKS, end::TILE};

pub struct Squad<S: Simd> {
    pub network: Network<S>,
    grid: Grid<S>,
    avatar: Avatar<S>,
    sight: Sight<S>,
    hidden: Sums<S>,
    action: S::u32s,
    settle: S::u32s,
}

impl<S: Simd> Squad<S> {
    #[inline(always)]
    pub fn new(simd: S, terrain: &Terrain) -> Self {
        Self {
            network: Network::new(simd),
            grid: Grid::new(simd, terrain),
            avatar: Avatar::new(simd),
            sight: Sight::new(simd),
            hidden: [S::f32s::splat(simd, 0.0); HIDDEN],
            action: S::u32s::splat(simd, 0),
            settle: S::u32s::splat(simd, 0),
        }
    }

    #[inline(always)]
    pub fn begin(&mut self, simd: S, terrain: &Terrain) {
        self.grid = Grid::new(simd, terrain);
        self.avatar = Avatar::new(simd);
        self.sight.forget();
        self.settle = S::u32s::splat(simd, 0);
    }

    /// First makes those of its `switches` that are due.
    #[inline(always)]
    pub fn look(&mut self, simd: S, terrain: &Terrain, tick: usize, switches: &[Switch]) {
        for switch in switches.iter().filter(|switch| switch.tick == tick) {
            self.network
                .replace(switch.rollout % S::f32s::LEN, &switch.to);
            self.sight.forget();
        }
        self.sight.look(simd, terrain, &self.grid, &self.avatar);
    }

    #[inline(always)]
    pub fn weigh(&mut self) {
        self.sight.weigh(&self.network, &self.avatar);
    }

    #[inline(always)]
    pub fn think(&mut self, simd: S, tick: usize) {
        let time = S::f32s::splat(simd, tick as f32 / TICKS as f32);
        let inputs = [self.avatar.brush_input(), time];
        let sums = self
            .network
            .feed(self.sight.view().sums, BRUSH_INPUT, &inputs);
        self.hidden = tanh(simd, sums);
    }

    #[inline(always)]
    pub fn decide(&mut self, simd: S) {
        self.action = self.network.choose(simd, &self.hidden);
    }

    #[inline(always)]
    pub fn act(&mut self, simd: S, terrain: &Terrain, tick: usize, settle: bool) {
        let (before, reach) = (self.avatar, self.sight.view().reach);
        self.avatar = before.after(simd, self.action, reach);
        let painting = self.action.simd_eq(PAINT) & !reach.stands_on(before.brush);
        if painting.any_true() {
            let (line, depth) = before.line_and_depth(terrain.frame);
            self.grid.paint(simd, painting, line, depth, before.brush);
        }
        let changed = self.grid.fall(simd, terrain);
        if changed != 0 {
            self.sight.forget();
        }
        if settle {
            let tile_moves = ((self.avatar.row ^ before.row) | (self.avatar.col ^ before.col))
                & !(TILE as u32 - 1);
            let key_moves = tile_moves | self.grid.recount(simd, terrain, changed);
            self.settle = key_moves
                .simd_eq(0)
                .select(self.settle, S::u32s::splat(simd, tick as u32));
        }
    }

    /// Writes the outcomes of its first lanes.
    pub fn report<'a>(
        &self,
        simd: S,
        terrain: &Terrain,
        outcomes: impl Iterator<Item = &'a mut Outcome>,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let bands = self.grid.band_counts(simd, terrain);
                for (lane, outcome) in (0..S::f32s::LEN).zip(outcomes) {
                    let counts = u32x4::from_fn(simd, |band| bands[band][lane].to_le());
                    let order = u8x16::from_slice(simd, &terrain.tile_order);
                    outcome.end.tiles = counts.to_bytes().swizzle_dyn(order).into();
                    outcome.end.row = self.avatar.row[lane] as u8;
                    outcome.end.col = self.avatar.col[lane] as u8;
                    outcome.brush = self.avatar.brush[lane] as u8;
                    outcome.settle = self.settle[lane] as u8;
                    outcome.frame = terrain.frame;
                    outcome.lines = self.grid.lines(lane);
                }
            },
        );
    }
}
