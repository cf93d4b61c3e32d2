use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};

/// The search's choices, which are the same on every run.
pub struct Dice {
    stream: Xoshiro256PlusPlus,
    /// Keeps strides modest, for data that someone will read.
    pub is_mild: bool,
}

impl Dice {
    pub fn new() -> Self {
        Self {
            stream: Xoshiro256PlusPlus::seed_from_u64(0),
            is_mild: false,
        }
    }

    /// From 0 up to 1.
    pub fn unit(&mut self) -> f64 {
        (self.stream.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn below(&mut self, n: usize) -> usize {
        (self.unit() * n as f64) as usize
    }

    pub fn chance(&mut self, p: f64) -> bool {
        self.unit() < p
    }

    pub fn sign(&mut self) -> f64 {
        if self.chance(0.5) { 1.0 } else { -1.0 }
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// A share to move a value by: mostly modest, and now and then tiny or huge.
    pub fn stride(&mut self) -> f64 {
        const STRIDES: [f64; 20] = [
            1e-6, 1e-4, 0.001, 0.01, 0.02, 0.02, 0.05, 0.05, 0.1, 0.1, 0.1, 0.1, 0.2, 0.2, 0.3,
            0.5, 1.0, 2.0, 5.0, 50.0,
        ];
        let strides = if self.is_mild {
            &STRIDES[3..15]
        } else {
            &STRIDES[..]
        };
        strides[self.below(strides.len())]
    }
}
