//! A rollout written as plainly as `docs/sandbox.md` reads. The kernel is checked and timed against it.

use gatec::sandbox::{Gravity, World, policy::Policy};

pub type Grid = [[i8; 16]; 16];

#[derive(Debug, PartialEq)]
pub struct State {
    pub grid: Grid,
    pub row: usize,
    pub col: usize,
    pub brush: i8,
    pub key: u64,
    pub settle: usize,
}

pub fn walls(world: &World) -> Grid {
    std::array::from_fn(|row| std::array::from_fn(|col| -i8::from(world.is_wall(row, col))))
}

#[inline(always)]
pub fn rollout<'a>(
    world: &World,
    grid: Grid,
    policy_at: impl Fn(usize) -> &'a Policy,
    settle: bool,
) -> State {
    let (row, col) = World::START;
    let mut state = State {
        grid,
        row,
        col,
        brush: 1,
        key: 0,
        settle: 0,
    };
    for tick in 0..64 {
        state.act(choose(policy_at(tick), &state.observe(tick)));
        for _ in 0..world.gravity_rate {
            match world.gravity {
                Gravity::Down => state.fall(|line, depth| (15 - depth, line)),
                Gravity::Up => state.fall(|line, depth| (depth, line)),
                Gravity::Left => state.fall(|line, depth| (line, depth)),
                Gravity::Right => state.fall(|line, depth| (line, 15 - depth)),
            }
        }
        if settle && state.cell_key() != state.key {
            (state.key, state.settle) = (state.cell_key(), tick);
        }
    }
    state.key = state.cell_key();
    state
}

impl State {
    #[inline(always)]
    fn cell(&self, down: isize, right: isize) -> Option<i8> {
        let row = self.grid.get(self.row.checked_add_signed(down)?)?;
        row.get(self.col.checked_add_signed(right)?).copied()
    }

    #[inline(always)]
    fn observe(&self, tick: usize) -> [f32; 29] {
        let mut inputs = [0.0; 29];
        for (i, input) in (0..25).zip(&mut inputs) {
            *input = self
                .cell(i / 5 - 2, i % 5 - 2)
                .map_or(-0.5, |value| f32::from(value) / 9.0);
        }
        inputs[25] = self.row as f32 / 15.0;
        inputs[26] = self.col as f32 / 15.0;
        inputs[27] = f32::from(self.brush) / 9.0;
        inputs[28] = tick as f32 / 64.0;
        inputs
    }

    #[inline(always)]
    fn act(&mut self, action: usize) {
        match [(-1, 0), (1, 0), (0, -1), (0, 1)].get(action) {
            Some(&(down, right)) if self.cell(down, right).is_some_and(|value| value >= 0) => {
                self.row = self.row.wrapping_add_signed(down);
                self.col = self.col.wrapping_add_signed(right);
            }
            Some(_) => {}
            None if action == 4 => self.grid[self.row][self.col] = self.brush,
            None => self.brush = self.brush % 9 + 1,
        }
    }

    #[inline(always)]
    fn fall(&mut self, place: impl Fn(usize, usize) -> (usize, usize)) {
        for depth in 1..16 {
            for line in 0..16 {
                let ((row, col), (to_row, to_col)) = (place(line, depth), place(line, depth - 1));
                if self.grid[row][col] > 0 && self.grid[to_row][to_col] == 0 {
                    self.grid[to_row][to_col] = std::mem::take(&mut self.grid[row][col]);
                }
            }
        }
    }

    pub fn tiles(&self) -> [u8; 16] {
        let mut tiles = [0; 16];
        for (row, cells) in self.grid.iter().enumerate() {
            for (col, &value) in cells.iter().enumerate() {
                tiles[row / 4 * 4 + col / 4] += u8::from(value > 0);
            }
        }
        tiles
    }

    fn cell_key(&self) -> u64 {
        let tiles = self.tiles().into_iter().enumerate();
        let counts: u64 = tiles
            .map(|(tile, count)| u64::from(count.min(3)) << (2 * tile))
            .sum();
        counts | ((self.row / 4 * 4 + self.col / 4) as u64) << 32
    }
}

#[inline(always)]
fn choose(policy: &Policy, inputs: &[f32; 29]) -> usize {
    let mut hidden = [0.0; 8];
    for (i, unit) in hidden.iter_mut().enumerate() {
        *unit = tanh(weigh(policy[232 + i], &policy[29 * i..], inputs));
    }
    let (mut best, mut largest) = (0, f32::NEG_INFINITY);
    for action in 0..6 {
        let output = weigh(policy[288 + action], &policy[240 + 8 * action..], &hidden);
        if output > largest {
            (best, largest) = (action, output);
        }
    }
    best
}

#[inline(always)]
fn weigh(mut sum: f32, weights: &[f32], inputs: &[f32]) -> f32 {
    for (weight, &input) in weights.iter().zip(inputs) {
        sum = weight.mul_add(input, sum);
    }
    sum
}

#[inline(always)]
fn tanh(x: f32) -> f32 {
    let x = x.clamp(-9.0, 9.0);
    let (mut p, mut q) = (0f32, 0f32);
    for bits in [
        0xA59F25C0, 0x2A61337E, 0xAEBD37FF, 0x335C0041, 0x3779434A, 0x3A270DED, 0x3BA059DC,
    ] {
        p = p.mul_add(x * x, f32::from_bits(bits));
    }
    for bits in [0x35A0D3D8, 0x38F895D6, 0x3B14AA05, 0x3BA059DD] {
        q = q.mul_add(x * x, f32::from_bits(bits));
    }
    x * p / q
}
