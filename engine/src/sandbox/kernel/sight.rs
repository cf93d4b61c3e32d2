//! The inputs that depend on where the avatar is, which are most of a tick's work.
//!
//! The last two views are kept, since avatars often stand still or step to and fro in a grid at rest.

use fearless_simd::prelude::*;

use super::{
    avatar::Avatar,
    grid::Grid,
    network::{Network, PLACE_INPUTS, Sums},
    terrain::{Terrain, VIEW},
    window::{Reach, Window},
};

#[derive(Clone, Copy)]
pub struct View<S: Simd> {
    place: S::u32s,
    pub reach: Reach<S>,
    /// The hidden sums before the brush and the tick are added.
    pub sums: Sums<S>,
}

pub struct Sight<S: Simd> {
    views: [View<S>; 2],
    valid: [bool; 2],
    /// Which view is that of this tick.
    current: bool,
    /// What the latest new view shows.
    window: Window<S>,
}

impl<S: Simd> Sight<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let window = Window::blank(simd);
        let view = View {
            place: S::u32s::splat(simd, 0),
            reach: window.reach(),
            sums: [S::f32s::splat(simd, 0.0); _],
        };
        Self {
            views: [view; 2],
            valid: [false; 2],
            current: false,
            window,
        }
    }

    /// Must follow any change to the grids or the weights.
    #[inline(always)]
    pub fn forget(&mut self) {
        self.valid = [false; 2];
    }

    /// Chooses the view of this tick, or begins a new one.
    #[inline(always)]
    pub fn look(&mut self, simd: S, terrain: &Terrain, grid: &Grid<S>, avatar: &Avatar<S>) {
        let place = avatar.place();
        for _ in 0..2 {
            let current = usize::from(self.current);
            if self.valid[current] && self.views[current].place.simd_eq(place).all_true() {
                return;
            }
            self.current = !self.current;
        }
        self.current = !self.current;
        let (line, depth) = avatar.line_and_depth(terrain.frame);
        self.window = Window::new(simd, terrain.frame, grid.view(simd, line, depth));
        let current = usize::from(self.current);
        self.views[current].place = place;
        self.views[current].reach = self.window.reach();
        self.valid[current] = false;
    }

    /// Completes the view of this tick.
    #[inline(always)]
    pub fn weigh(&mut self, network: &Network<S>, avatar: &Avatar<S>) {
        let current = usize::from(self.current);
        if !std::mem::replace(&mut self.valid[current], true) {
            let (mut sums, place) = (network.biases(), avatar.place_inputs());
            for row in 0..VIEW {
                sums = network.feed(sums, row * VIEW, &self.window.inputs(row));
            }
            self.views[current].sums = network.feed(sums, PLACE_INPUTS, &place);
        }
    }

    #[inline(always)]
    pub fn view(&self) -> &View<S> {
        &self.views[usize::from(self.current)]
    }
}
